// cuSOLVER's Cholesky, LU and QR factorisations, on LAPACK.
#if __has_include(<cusolverDn.h>)
#include <cusolverDn.h>

#include <numeric>
#include <vector>

#include "gpusim/cudart/blas.hpp"

struct cusolverDnContext {
  cudaStream_t stream = nullptr;
};

struct cusolverDnParams {};

namespace gpusim {
namespace {

// In elements. The library's own sizes differ, so a program must ask. This one suits LAPACK too.
int workspace_for(int m, int n) {
  return std::max({m, n, 0}) + 32;
}

template <typename Action>
cusolverStatus_t with_solver_handle(cusolverDnHandle_t handle, bool is_valid, Action action) {
  if (!Handles<cusolverDnContext>::has(handle)) {
    return CUSOLVER_STATUS_NOT_INITIALIZED;
  }
  if (!is_valid) {
    return CUSOLVER_STATUS_INVALID_VALUE;
  }
  action();
  return CUSOLVER_STATUS_SUCCESS;
}

// Gives `work` a LibraryCall, if the handle and the other arguments are valid.
template <typename Work>
cusolverStatus_t run_solver(cusolverDnHandle_t handle, bool is_valid, int* info, Work work) {
  return with_solver_handle(handle, is_valid, [&] {
    const LibraryCall call(handle->stream);
    call.writes(vector_at("info", info, 1));
    *info = 0;
    work(call);
  });
}

bool is_shape(int rows, int columns, int leading_dimension) {
  return rows >= 0 && columns >= 0 && is_leading_dimension(leading_dimension, rows);
}

cusolverStatus_t size_workspace(cusolverDnHandle_t handle, bool has_valid_options, int m, int n,
                                int lda, int* size) {
  return with_solver_handle(handle, has_valid_options && is_shape(m, n, lda),
                            [&] { *size = workspace_for(m, n); });
}

// For the 64-bit interface: gives `action` a value of the type.
template <typename Action>
cusolverStatus_t with_real_type(cudaDataType type, cudaDataType other,
                                std::initializer_list<std::int64_t> sizes, Action action) {
  if (type != other || std::ranges::min(sizes) < 0) {
    return CUSOLVER_STATUS_INVALID_VALUE;
  }
  if ((type != CUDA_R_32F && type != CUDA_R_64F) || !std::in_range<int>(std::ranges::max(sizes))) {
    const Call guard;
    unsupported("cuSOLVER on complex numbers, or with sizes beyond 32 bits");
  }
  return type == CUDA_R_32F ? action(0.0F) : action(0.0);
}

// potrf and potri.
template <typename T>
cusolverStatus_t update_triangle(const char* name, cusolverDnHandle_t handle, cublasFillMode_t uplo,
                                 int n, T* a, int lda, T* work, std::int64_t lwork, int* info) {
  return run_solver(handle,
                    are_options(uplo) && is_shape(n, n, lda) && lwork >= workspace_for(n, n), info,
                    [&](const LibraryCall& call) {
                      call.updates(matrix_at("A", a, n, n, lda, part_of(uplo)));
                      call.writes(vector_at("workspace", work, workspace_for(n, n)));
                      openblas<T>(name, letter_of(uplo), n, a, lda, info);
                    });
}

template <typename T>
cusolverStatus_t potrs(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, int nrhs,
                       const T* a, int lda, T* b, int ldb, int* info) {
  return run_solver(handle, are_options(uplo) && is_shape(n, n, lda) && is_shape(n, nrhs, ldb),
                    info, [&](const LibraryCall& call) {
                      call.reads(matrix_at("A", a, n, n, lda, part_of(uplo)));
                      call.updates(matrix_at("B", b, n, nrhs, ldb));
                      openblas<T>("potrs", letter_of(uplo), n, nrhs, a, lda, b, ldb, info);
                    });
}

// LAPACK has no such routine. Returns `info`.
template <typename T>
int factor_without_pivoting(int m, int n, T* a, int lda) {
  for (int i = 0; i < std::min(m, n); ++i) {
    T* pivot = a + (std::int64_t{i} * lda) + i;
    if (*pivot == 0) {
      return i + 1;
    }
    openblas<T>("scal", m - i - 1, 1 / *pivot, pivot + 1, 1);
    openblas<T>("ger", m - i - 1, n - i - 1, T{-1}, pivot + 1, 1, pivot + lda, lda, pivot + lda + 1,
                lda);
  }
  return 0;
}

template <typename T>
cusolverStatus_t getrf(cusolverDnHandle_t handle, int m, int n, T* a, int lda, T* work, int* pivots,
                       int* info) {
  return run_solver(handle, is_shape(m, n, lda), info, [&](const LibraryCall& call) {
    call.updates(matrix_at("A", a, m, n, lda));
    call.writes(vector_at("workspace", work, workspace_for(m, n)));
    if (pivots == nullptr) {
      *info = factor_without_pivoting(m, n, a, lda);
      return;
    }
    call.writes(vector_at("devIpiv", pivots, std::min(m, n)));
    openblas<T>("getrf", m, n, a, lda, pivots, info);
  });
}

// LAPACK would follow a bad pivot out of the matrix.
std::vector<int> checked_pivots(const LibraryCall& call, const int* pivots, int n) {
  std::vector<int> rows(n);
  std::iota(rows.begin(), rows.end(), 1);
  if (pivots != nullptr) {
    call.reads(vector_at("devIpiv", pivots, n));
    rows.assign(pivots, pivots + n);
  }
  if (std::ranges::any_of(rows, [&](int row) { return row < 1 || row > n; })) {
    fatal({.fault = Fault::memory,
           .message = "out of bounds: a pivot names a row that the matrix does not have",
           .advice = "Pass the pivots as getrf has left them. They count from 1."});
  }
  return rows;
}

template <typename T>
cusolverStatus_t getrs(cusolverDnHandle_t handle, cublasOperation_t trans, int n, int nrhs,
                       const T* a, int lda, const int* pivots, T* b, int ldb, int* info) {
  return run_solver(handle, are_options(trans) && is_shape(n, n, lda) && is_shape(n, nrhs, ldb),
                    info, [&](const LibraryCall& call) {
                      call.reads(matrix_at("A", a, n, n, lda));
                      call.updates(matrix_at("B", b, n, nrhs, ldb));
                      openblas<T>("getrs", letter_of(trans), n, nrhs, a, lda,
                                  checked_pivots(call, pivots, n).data(), b, ldb, info);
                    });
}

template <typename T>
cusolverStatus_t geqrf(cusolverDnHandle_t handle, int m, int n, T* a, int lda, T* tau, T* work,
                       int lwork, int* info) {
  const int size = workspace_for(m, n);
  return run_solver(handle, is_shape(m, n, lda) && lwork >= size, info,
                    [&](const LibraryCall& call) {
                      call.updates(matrix_at("A", a, m, n, lda));
                      call.writes(vector_at("tau", tau, std::min(m, n)));
                      call.writes(vector_at("workspace", work, size));
                      openblas<T>("geqrf", m, n, a, lda, tau, work, size, info);
                    });
}

template <typename T>
cusolverStatus_t ormqr(cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t trans,
                       int m, int n, int k, const T* a, int lda, const T* tau, T* c, int ldc,
                       T* work, int lwork, int* info) {
  const int order = side == CUBLAS_SIDE_LEFT ? m : n;
  const int size = workspace_for(m, n);
  return run_solver(handle,
                    are_options(side, trans) && is_shape(order, k, lda) && k <= order &&
                        is_shape(m, n, ldc) && lwork >= size,
                    info, [&](const LibraryCall& call) {
                      call.reads(matrix_at("A", a, order, k, lda, MatrixPart::strictly_lower));
                      call.reads(vector_at("tau", tau, k));
                      call.updates(matrix_at("C", c, m, n, ldc));
                      call.writes(vector_at("workspace", work, size));
                      openblas<T>("ormqr", letter_of(side), letter_of(trans), m, n, k, a, lda, tau,
                                  c, ldc, work, size, info);
                    });
}

}  // namespace
}  // namespace gpusim

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle) {
  *handle = gpusim::Handles<cusolverDnContext>::create();
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  return gpusim::Handles<cusolverDnContext>::destroy(handle) ? CUSOLVER_STATUS_SUCCESS
                                                             : CUSOLVER_STATUS_NOT_INITIALIZED;
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t streamId) {
  return gpusim::with_solver_handle(handle, true, [&] { handle->stream = streamId; });
}

cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t* streamId) {
  return gpusim::with_solver_handle(handle, true, [&] { *streamId = handle->stream; });
}

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t* params) {
  *params = new cusolverDnParams;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params) {
  delete params;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnXpotrf_bufferSize(
    cusolverDnHandle_t handle, cusolverDnParams_t /*params*/, cublasFillMode_t uplo, std::int64_t n,
    cudaDataType dataTypeA, const void* /*A*/, std::int64_t lda, cudaDataType computeType,
    std::size_t* workspaceInBytesOnDevice, std::size_t* workspaceInBytesOnHost) {
  return gpusim::with_real_type(dataTypeA, computeType, {n, lda}, [&]<typename T>(T /*zero*/) {
    int size = 0;
    const cusolverStatus_t status =
        gpusim::size_workspace(handle, gpusim::are_options(uplo), n, n, lda, &size);
    *workspaceInBytesOnDevice = size * sizeof(T);
    *workspaceInBytesOnHost = 0;
    return status;
  });
}

cusolverStatus_t cusolverDnXpotrf(cusolverDnHandle_t handle, cusolverDnParams_t /*params*/,
                                  cublasFillMode_t uplo, std::int64_t n, cudaDataType dataTypeA,
                                  void* A, std::int64_t lda, cudaDataType computeType,
                                  void* bufferOnDevice, std::size_t workspaceInBytesOnDevice,
                                  void* /*bufferOnHost*/, std::size_t /*workspaceInBytesOnHost*/,
                                  int* info) {
  return gpusim::with_real_type(dataTypeA, computeType, {n, lda}, [&]<typename T>(T /*zero*/) {
    return gpusim::update_triangle("potrf", handle, uplo, n, static_cast<T*>(A), lda,
                                   static_cast<T*>(bufferOnDevice),
                                   workspaceInBytesOnDevice / sizeof(T), info);
  });
}

cusolverStatus_t cusolverDnXpotrs(cusolverDnHandle_t handle, cusolverDnParams_t /*params*/,
                                  cublasFillMode_t uplo, std::int64_t n, std::int64_t nrhs,
                                  cudaDataType dataTypeA, const void* A, std::int64_t lda,
                                  cudaDataType dataTypeB, void* B, std::int64_t ldb, int* info) {
  return gpusim::with_real_type(
      dataTypeA, dataTypeB, {n, nrhs, lda, ldb}, [&]<typename T>(T /*zero*/) {
        return gpusim::potrs(handle, uplo, n, nrhs, static_cast<const T*>(A), lda,
                             static_cast<T*>(B), ldb, info);
      });
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define GPUSIM_DENSE_SOLVERS(T, P)                                                                 \
  cusolverStatus_t cusolverDn##P##potrf_bufferSize(                                                \
      cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* /*A*/, int lda, int* Lwork) {    \
    return gpusim::size_workspace(handle, gpusim::are_options(uplo), n, n, lda, Lwork);            \
  }                                                                                                \
  cusolverStatus_t cusolverDn##P##potri_bufferSize(                                                \
      cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* /*A*/, int lda, int* lwork) {    \
    return gpusim::size_workspace(handle, gpusim::are_options(uplo), n, n, lda, lwork);            \
  }                                                                                                \
  cusolverStatus_t cusolverDn##P##getrf_bufferSize(cusolverDnHandle_t handle, int m, int n,        \
                                                   T* /*A*/, int lda, int* Lwork) {                \
    return gpusim::size_workspace(handle, true, m, n, lda, Lwork);                                 \
  }                                                                                                \
  cusolverStatus_t cusolverDn##P##geqrf_bufferSize(cusolverDnHandle_t handle, int m, int n,        \
                                                   T* /*A*/, int lda, int* lwork) {                \
    return gpusim::size_workspace(handle, true, m, n, lda, lwork);                                 \
  }                                                                                                \
  cusolverStatus_t cusolverDn##P##ormqr_bufferSize(                                                \
      cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t trans, int m, int n,     \
      int /*k*/, const T* /*A*/, int /*lda*/, const T* /*tau*/, const T* /*C*/, int ldc,           \
      int* lwork) {                                                                                \
    return gpusim::size_workspace(handle, gpusim::are_options(side, trans), m, n, ldc, lwork);     \
  }                                                                                                \
  cusolverStatus_t cusolverDn##P##potrf(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,   \
                                        T* A, int lda, T* Workspace, int Lwork, int* devInfo) {    \
    return gpusim::update_triangle("potrf", handle, uplo, n, A, lda, Workspace, Lwork, devInfo);   \
  }                                                                                                \
  cusolverStatus_t cusolverDn##P##potri(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,   \
                                        T* A, int lda, T* work, int lwork, int* devInfo) {         \
    return gpusim::update_triangle("potri", handle, uplo, n, A, lda, work, lwork, devInfo);        \
  }                                                                                                \
  cusolverStatus_t cusolverDn##P##potrs(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,   \
                                        int nrhs, const T* A, int lda, T* B, int ldb,              \
                                        int* devInfo) {                                            \
    return gpusim::potrs(handle, uplo, n, nrhs, A, lda, B, ldb, devInfo);                          \
  }                                                                                                \
  cusolverStatus_t cusolverDn##P##getrf(cusolverDnHandle_t handle, int m, int n, T* A, int lda,    \
                                        T* Workspace, int* devIpiv, int* devInfo) {                \
    return gpusim::getrf(handle, m, n, A, lda, Workspace, devIpiv, devInfo);                       \
  }                                                                                                \
  cusolverStatus_t cusolverDn##P##getrs(cusolverDnHandle_t handle, cublasOperation_t trans, int n, \
                                        int nrhs, const T* A, int lda, const int* devIpiv, T* B,   \
                                        int ldb, int* devInfo) {                                   \
    return gpusim::getrs(handle, trans, n, nrhs, A, lda, devIpiv, B, ldb, devInfo);                \
  }                                                                                                \
  cusolverStatus_t cusolverDn##P##geqrf(cusolverDnHandle_t handle, int m, int n, T* A, int lda,    \
                                        T* TAU, T* Workspace, int Lwork, int* devInfo) {           \
    return gpusim::geqrf(handle, m, n, A, lda, TAU, Workspace, Lwork, devInfo);                    \
  }                                                                                                \
  cusolverStatus_t cusolverDn##P##ormqr(                                                           \
      cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t trans, int m, int n,     \
      int k, const T* A, int lda, const T* tau, T* C, int ldc, T* work, int lwork, int* devInfo) { \
    return gpusim::ormqr(handle, side, trans, m, n, k, A, lda, tau, C, ldc, work, lwork, devInfo); \
  }
// NOLINTEND(bugprone-macro-parentheses)

GPUSIM_DENSE_SOLVERS(float, S)
GPUSIM_DENSE_SOLVERS(double, D)
#endif
