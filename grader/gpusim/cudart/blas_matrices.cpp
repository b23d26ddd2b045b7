// cuBLAS, levels 2 and 3. An output is not read if beta is 0, nor are the inputs if alpha is.
#if __has_include(<cublas_v2.h>)
#include <vector>

#include "gpusim/cudart/blas.hpp"

namespace gpusim {
namespace {

// The matrix that `operation` turns into one of `rows` x `columns`.
template <typename T>
LibraryArray stored_matrix(const char* name, const T* start, cublasOperation_t operation, int rows,
                           int columns, int leading_dimension) {
  return operation == CUBLAS_OP_N ? matrix_at(name, start, rows, columns, leading_dimension)
                                  : matrix_at(name, start, columns, rows, leading_dimension);
}

bool are_valid_matrices(std::initializer_list<LibraryArray> matrices) {
  return std::ranges::all_of(matrices, [](const LibraryArray& matrix) {
    const auto rows = static_cast<std::int64_t>(matrix.rows);
    return rows >= 0 && static_cast<std::int64_t>(matrix.columns) >= 0 &&
           is_leading_dimension(static_cast<std::int64_t>(matrix.leading_dimension), rows);
  });
}

// For output = alpha * f(inputs) + beta * output. `compute` gets the two values.
template <typename T, typename Compute>
void accumulate(const BlasCall& call, const T* alpha, std::initializer_list<LibraryArray> inputs,
                const T* beta, const LibraryArray& output, Compute compute) {
  if (output.rows == 0 || output.columns == 0) {
    return;
  }
  const T factor = call.scalar("alpha", alpha);
  const T kept = call.scalar("beta", beta);
  for (const LibraryArray& input : inputs) {
    if (factor != 0) {
      call.reads(input);
    }
  }
  call.updates(output, kept != 0);
  compute(factor, kept);
}

// Some versions of OpenBLAS multiply an output vector by a beta of 0, which keeps a NaN.
template <typename T>
void clear_unless_kept(T kept, T* y, int count, int increment) {
  for (std::int64_t i = 0; kept == 0 && i < count; ++i) {
    y[i * std::abs(increment)] = 0;
  }
}

template <typename T>
cublasStatus_t gemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n, const T* alpha,
                    const T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy) {
  const LibraryArray matrix = matrix_at("A", a, m, n, lda);
  const int inputs = trans == CUBLAS_OP_N ? n : m;
  const int outputs = inputs == 0 ? 0 : m + n - inputs;
  return run_blas(handle,
                  are_options(trans) && are_valid_matrices({matrix}) && incx != 0 && incy != 0,
                  [&](const BlasCall& call) {
                    accumulate(call, alpha, {matrix, vector_at("x", x, inputs, incx)}, beta,
                               vector_at("y", y, outputs, incy), [&](T factor, T kept) {
                                 clear_unless_kept(kept, y, outputs, incy);
                                 openblas<T>("gemv", letter_of(trans), m, n, factor, a, lda, x,
                                             incx, kept, y, incy);
                               });
                  });
}

template <typename T>
cublasStatus_t symv(cublasHandle_t handle, cublasFillMode_t uplo, int n, const T* alpha, const T* a,
                    int lda, const T* x, int incx, const T* beta, T* y, int incy) {
  const LibraryArray matrix = matrix_at("A", a, n, n, lda, part_of(uplo));
  return run_blas(handle,
                  are_options(uplo) && are_valid_matrices({matrix}) && incx != 0 && incy != 0,
                  [&](const BlasCall& call) {
                    accumulate(call, alpha, {matrix, vector_at("x", x, n, incx)}, beta,
                               vector_at("y", y, n, incy), [&](T factor, T kept) {
                                 clear_unless_kept(kept, y, n, incy);
                                 openblas<T>("symv", letter_of(uplo), n, factor, a, lda, x, incx,
                                             kept, y, incy);
                               });
                  });
}

template <typename T>
cublasStatus_t ger(cublasHandle_t handle, int m, int n, const T* alpha, const T* x, int incx,
                   const T* y, int incy, T* a, int lda) {
  const LibraryArray matrix = matrix_at("A", a, m, n, lda);
  return run_blas(handle, are_valid_matrices({matrix}) && incx != 0 && incy != 0,
                  [&](const BlasCall& call) {
                    const T factor = call.scalar("alpha", alpha);
                    call.reads(vector_at("x", x, m, incx));
                    call.reads(vector_at("y", y, n, incy));
                    call.updates(matrix);
                    openblas<T>("ger", m, n, factor, x, incx, y, incy, a, lda);
                  });
}

// trsv and trmv.
template <typename T>
cublasStatus_t triangle_and_vector(const char* name, cublasHandle_t handle, cublasFillMode_t uplo,
                                   cublasOperation_t trans, cublasDiagType_t diag, int n,
                                   const T* a, int lda, T* x, int incx) {
  const LibraryArray matrix = matrix_at("A", a, n, n, lda, part_of(uplo, diag));
  return run_blas(
      handle, are_options(uplo, trans, diag) && are_valid_matrices({matrix}) && incx != 0,
      [&](const BlasCall& call) {
        call.reads(matrix);
        call.updates(vector_at("x", x, n, incx));
        openblas<T>(name, letter_of(uplo), letter_of(trans), letter_of(diag), n, a, lda, x, incx);
      });
}

template <typename T>
cublasStatus_t trsm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,
                    cublasOperation_t trans, cublasDiagType_t diag, int m, int n, const T* alpha,
                    const T* a, int lda, T* b, int ldb) {
  const int order = side == CUBLAS_SIDE_LEFT ? m : n;
  const LibraryArray triangle = matrix_at("A", a, order, order, lda, part_of(uplo, diag));
  const LibraryArray sides = matrix_at("B", b, m, n, ldb);
  return run_blas(handle,
                  are_options(side, uplo, trans, diag) && are_valid_matrices({triangle, sides}),
                  [&](const BlasCall& call) {
                    const T factor = call.scalar("alpha", alpha);
                    if (factor != 0) {
                      call.reads(triangle);
                    }
                    call.updates(sides, factor != 0);
                    openblas<T>("trsm", letter_of(side), letter_of(uplo), letter_of(trans),
                                letter_of(diag), m, n, factor, a, lda, b, ldb);
                  });
}

template <typename T>
cublasStatus_t gemm(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                    int m, int n, int k, const T* alpha, const T* a, int lda, long long stride_a,
                    const T* b, int ldb, long long stride_b, const T* beta, T* c, int ldc,
                    long long stride_c, int count) {
  const auto left = [&] { return stored_matrix("A", a, transa, m, k, lda); };
  const auto right = [&] { return stored_matrix("B", b, transb, k, n, ldb); };
  const auto output = [&] { return matrix_at("C", c, m, n, ldc); };
  return run_blas(
      handle,
      are_options(transa, transb) && are_valid_matrices({left(), right(), output()}) && count >= 0,
      [&](const BlasCall& call) {
        for (int i = 0; i < count; ++i, a += stride_a, b += stride_b, c += stride_c) {
          accumulate(call, alpha, {left(), right()}, beta, output(), [&](T factor, T kept) {
            openblas<T>("gemm", letter_of(transa), letter_of(transb), m, n, factor != 0 ? k : 0,
                        factor, a, lda, b, ldb, kept, c, ldc);
          });
        }
      });
}

template <typename T>
cublasStatus_t syrk(cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, int n,
                    int k, const T* alpha, const T* a, int lda, const T* beta, T* c, int ldc) {
  const LibraryArray input = stored_matrix("A", a, trans, n, k, lda);
  const LibraryArray output = matrix_at("C", c, n, n, ldc, part_of(uplo));
  return run_blas(handle, are_options(uplo, trans) && are_valid_matrices({input, output}),
                  [&](const BlasCall& call) {
                    accumulate(call, alpha, {input}, beta, output, [&](T factor, T kept) {
                      openblas<T>("syrk", letter_of(uplo), letter_of(trans), n, k, factor, a, lda,
                                  kept, c, ldc);
                    });
                  });
}

template <typename T>
cublasStatus_t symm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, int m,
                    int n, const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta,
                    T* c, int ldc) {
  const int order = side == CUBLAS_SIDE_LEFT ? m : n;
  const LibraryArray symmetric = matrix_at("A", a, order, order, lda, part_of(uplo));
  const LibraryArray general = matrix_at("B", b, m, n, ldb);
  const LibraryArray output = matrix_at("C", c, m, n, ldc);
  return run_blas(
      handle, are_options(side, uplo) && are_valid_matrices({symmetric, general, output}),
      [&](const BlasCall& call) {
        accumulate(call, alpha, {symmetric, general}, beta, output, [&](T factor, T kept) {
          openblas<T>("symm", letter_of(side), letter_of(uplo), m, n, factor, a, lda, b, ldb, kept,
                      c, ldc);
        });
      });
}

// Adds factor * op(term) to `sum`, which has m rows. With a factor of 0 the term may be null.
template <typename T>
void add_matrix(const BlasCall& call, std::vector<T>& sum, std::size_t m, T factor,
                const LibraryArray& term, cublasOperation_t operation) {
  if (factor == 0) {
    return;
  }
  call.reads(term);
  const auto* values = reinterpret_cast<const T*>(as_pointer(term.start));
  const std::size_t down = operation == CUBLAS_OP_N ? 1 : term.leading_dimension;
  const std::size_t across = operation == CUBLAS_OP_N ? term.leading_dimension : 1;
  for (std::size_t i = 0; i < sum.size(); ++i) {
    sum[i] += factor * values[(i % m * down) + (i / m * across)];
  }
}

template <typename T>
cublasStatus_t geam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                    int m, int n, const T* alpha, const T* a, int lda, const T* beta, const T* b,
                    int ldb, T* c, int ldc) {
  const LibraryArray first = stored_matrix("A", a, transa, m, n, lda);
  const LibraryArray second = stored_matrix("B", b, transb, m, n, ldb);
  const LibraryArray output = matrix_at("C", c, m, n, ldc);
  const bool may_be_in_place = (a != c || (transa == CUBLAS_OP_N && lda == ldc)) &&
                               (b != c || (transb == CUBLAS_OP_N && ldb == ldc));
  return run_blas(
      handle,
      are_options(transa, transb) && are_valid_matrices({first, second, output}) && may_be_in_place,
      [&](const BlasCall& call) {
        call.writes(output);
        std::vector<T> sum(output.rows * output.columns);
        add_matrix(call, sum, m, call.scalar("alpha", alpha), first, transa);
        add_matrix(call, sum, m, call.scalar("beta", beta), second, transb);
        for (std::size_t i = 0; i < sum.size(); ++i) {
          c[(i % m) + (i / m * ldc)] = sum[i];
        }
      });
}

}  // namespace
}  // namespace gpusim

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define GPUSIM_BLAS_ON_MATRICES(T, P)                                                              \
  cublasStatus_t cublas##P##gemv_v2(cublasHandle_t handle, cublasOperation_t trans, int m, int n,  \
                                    const T* alpha, const T* A, int lda, const T* x, int incx,     \
                                    const T* beta, T* y, int incy) {                               \
    return gpusim::gemv(handle, trans, m, n, alpha, A, lda, x, incx, beta, y, incy);               \
  }                                                                                                \
  cublasStatus_t cublas##P##symv_v2(cublasHandle_t handle, cublasFillMode_t uplo, int n,           \
                                    const T* alpha, const T* A, int lda, const T* x, int incx,     \
                                    const T* beta, T* y, int incy) {                               \
    return gpusim::symv(handle, uplo, n, alpha, A, lda, x, incx, beta, y, incy);                   \
  }                                                                                                \
  cublasStatus_t cublas##P##ger_v2(cublasHandle_t handle, int m, int n, const T* alpha,            \
                                   const T* x, int incx, const T* y, int incy, T* A, int lda) {    \
    return gpusim::ger(handle, m, n, alpha, x, incx, y, incy, A, lda);                             \
  }                                                                                                \
  cublasStatus_t cublas##P##trsv_v2(cublasHandle_t handle, cublasFillMode_t uplo,                  \
                                    cublasOperation_t trans, cublasDiagType_t diag, int n,         \
                                    const T* A, int lda, T* x, int incx) {                         \
    return gpusim::triangle_and_vector("trsv", handle, uplo, trans, diag, n, A, lda, x, incx);     \
  }                                                                                                \
  cublasStatus_t cublas##P##trmv_v2(cublasHandle_t handle, cublasFillMode_t uplo,                  \
                                    cublasOperation_t trans, cublasDiagType_t diag, int n,         \
                                    const T* A, int lda, T* x, int incx) {                         \
    return gpusim::triangle_and_vector("trmv", handle, uplo, trans, diag, n, A, lda, x, incx);     \
  }                                                                                                \
  cublasStatus_t cublas##P##trsm_v2(cublasHandle_t handle, cublasSideMode_t side,                  \
                                    cublasFillMode_t uplo, cublasOperation_t trans,                \
                                    cublasDiagType_t diag, int m, int n, const T* alpha,           \
                                    const T* A, int lda, T* B, int ldb) {                          \
    return gpusim::trsm(handle, side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb);             \
  }                                                                                                \
  cublasStatus_t cublas##P##gemm_v2(cublasHandle_t handle, cublasOperation_t transa,               \
                                    cublasOperation_t transb, int m, int n, int k, const T* alpha, \
                                    const T* A, int lda, const T* B, int ldb, const T* beta, T* C, \
                                    int ldc) {                                                     \
    return gpusim::gemm(handle, transa, transb, m, n, k, alpha, A, lda, 0, B, ldb, 0, beta, C,     \
                        ldc, 0, 1);                                                                \
  }                                                                                                \
  cublasStatus_t cublas##P##gemmStridedBatched(                                                    \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,     \
      int k, const T* alpha, const T* A, int lda, long long strideA, const T* B, int ldb,          \
      long long strideB, const T* beta, T* C, int ldc, long long strideC, int batchCount) {        \
    return gpusim::gemm(handle, transa, transb, m, n, k, alpha, A, lda, strideA, B, ldb, strideB,  \
                        beta, C, ldc, strideC, batchCount);                                        \
  }                                                                                                \
  cublasStatus_t cublas##P##syrk_v2(cublasHandle_t handle, cublasFillMode_t uplo,                  \
                                    cublasOperation_t trans, int n, int k, const T* alpha,         \
                                    const T* A, int lda, const T* beta, T* C, int ldc) {           \
    return gpusim::syrk(handle, uplo, trans, n, k, alpha, A, lda, beta, C, ldc);                   \
  }                                                                                                \
  cublasStatus_t cublas##P##symm_v2(                                                               \
      cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, int m, int n,           \
      const T* alpha, const T* A, int lda, const T* B, int ldb, const T* beta, T* C, int ldc) {    \
    return gpusim::symm(handle, side, uplo, m, n, alpha, A, lda, B, ldb, beta, C, ldc);            \
  }                                                                                                \
  cublasStatus_t cublas##P##geam(                                                                  \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,     \
      const T* alpha, const T* A, int lda, const T* beta, const T* B, int ldb, T* C, int ldc) {    \
    return gpusim::geam(handle, transa, transb, m, n, alpha, A, lda, beta, B, ldb, C, ldc);        \
  }
// NOLINTEND(bugprone-macro-parentheses)

GPUSIM_BLAS_ON_MATRICES(float, S)
GPUSIM_BLAS_ON_MATRICES(double, D)
#endif
