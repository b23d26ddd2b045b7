// cuBLAS, level 1. A count that is not positive makes an empty vector, and is no error.
#if __has_include(<cublas_v2.h>)
#include "gpusim/cudart/blas.hpp"

namespace gpusim {
namespace {

template <typename T>
LibraryArray blas_vector(const char* name, const T* start, int n, int increment) {
  return vector_at(name, start, std::max(n, 0), increment);
}

template <typename T>
cublasStatus_t axpy(cublasHandle_t handle, int n, const T* alpha, const T* x, int incx, T* y,
                    int incy) {
  return run_blas(handle, true, [&](const BlasCall& call) {
    const T factor = call.scalar("alpha", alpha);
    call.reads(blas_vector("x", x, n, incx));
    call.updates(blas_vector("y", y, n, incy));
    openblas<T>("axpy", n, factor, x, incx, y, incy);
  });
}

template <typename T>
cublasStatus_t scal(cublasHandle_t handle, int n, const T* alpha, T* x, int incx) {
  return run_blas(handle, true, [&](const BlasCall& call) {
    const T factor = call.scalar("alpha", alpha);
    call.updates(blas_vector("x", x, incx > 0 ? n : 0, incx));
    openblas<T>("scal", n, factor, x, incx);
  });
}

// Like cudaMemcpy, it may copy what nothing has written.
template <typename T>
cublasStatus_t copy_vector(cublasHandle_t handle, int n, const T* x, int incx, T* y, int incy) {
  return run_blas(handle, true, [&](const BlasCall& call) {
    call.copies(blas_vector("x", x, n, incx));
    call.writes(blas_vector("y", y, n, incy));
    openblas<T>("copy", n, x, incx, y, incy);
  });
}

template <typename T>
cublasStatus_t swap_vectors(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy) {
  return run_blas(handle, true, [&](const BlasCall& call) {
    call.writes(blas_vector("x", x, n, incx));
    call.writes(blas_vector("y", y, n, incy));
    openblas<T>("swap", n, x, incx, y, incy);
  });
}

template <typename T>
cublasStatus_t rot(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy, const T* c,
                   const T* s) {
  return run_blas(handle, true, [&](const BlasCall& call) {
    const T cosine = call.scalar("c", c);
    const T sine = call.scalar("s", s);
    call.updates(blas_vector("x", x, n, incx));
    call.updates(blas_vector("y", y, n, incy));
    openblas<T>("rot", n, x, incx, y, incy, cosine, sine);
  });
}

template <typename T>
cublasStatus_t dot(cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy,
                   T* result) {
  return run_blas(handle, true, [&](const BlasCall& call) {
    call.reads(blas_vector("x", x, n, incx));
    call.reads(blas_vector("y", y, n, incy));
    call.give_result(result, openblas<T, T>("dot", n, x, incx, y, incy));
  });
}

// A norm, or the index of an extreme element.
template <typename T, typename Result>
cublasStatus_t reduce_vector(const std::string& name, cublasHandle_t handle, int n, const T* x,
                             int incx, Result* result) {
  return run_blas(handle, true, [&](const BlasCall& call) {
    const int count = incx > 0 ? n : 0;
    const std::string prefix = std::is_integral_v<Result> ? "i" : "";
    call.reads(blas_vector("x", x, count, incx));
    call.give_result(result,
                     call_fortran<Result>(prefix + precision_letter<T> + name, count, x, incx));
  });
}

}  // namespace
}  // namespace gpusim

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define GPUSIM_BLAS_ON_VECTORS(T, P, p)                                                            \
  cublasStatus_t cublas##P##axpy_v2(cublasHandle_t handle, int n, const T* alpha, const T* x,      \
                                    int incx, T* y, int incy) {                                    \
    return gpusim::axpy(handle, n, alpha, x, incx, y, incy);                                       \
  }                                                                                                \
  cublasStatus_t cublas##P##scal_v2(cublasHandle_t handle, int n, const T* alpha, T* x,            \
                                    int incx) {                                                    \
    return gpusim::scal(handle, n, alpha, x, incx);                                                \
  }                                                                                                \
  cublasStatus_t cublas##P##copy_v2(cublasHandle_t handle, int n, const T* x, int incx, T* y,      \
                                    int incy) {                                                    \
    return gpusim::copy_vector(handle, n, x, incx, y, incy);                                       \
  }                                                                                                \
  cublasStatus_t cublas##P##swap_v2(cublasHandle_t handle, int n, T* x, int incx, T* y,            \
                                    int incy) {                                                    \
    return gpusim::swap_vectors(handle, n, x, incx, y, incy);                                      \
  }                                                                                                \
  cublasStatus_t cublas##P##rot_v2(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy,   \
                                   const T* c, const T* s) {                                       \
    return gpusim::rot(handle, n, x, incx, y, incy, c, s);                                         \
  }                                                                                                \
  cublasStatus_t cublas##P##dot_v2(cublasHandle_t handle, int n, const T* x, int incx, const T* y, \
                                   int incy, T* result) {                                          \
    return gpusim::dot(handle, n, x, incx, y, incy, result);                                       \
  }                                                                                                \
  cublasStatus_t cublas##P##nrm2_v2(cublasHandle_t handle, int n, const T* x, int incx,            \
                                    T* result) {                                                   \
    return gpusim::reduce_vector("nrm2", handle, n, x, incx, result);                              \
  }                                                                                                \
  cublasStatus_t cublas##P##asum_v2(cublasHandle_t handle, int n, const T* x, int incx,            \
                                    T* result) {                                                   \
    return gpusim::reduce_vector("asum", handle, n, x, incx, result);                              \
  }                                                                                                \
  cublasStatus_t cublasI##p##amax_v2(cublasHandle_t handle, int n, const T* x, int incx,           \
                                     int* result) {                                                \
    return gpusim::reduce_vector("amax", handle, n, x, incx, result);                              \
  }                                                                                                \
  cublasStatus_t cublasI##p##amin_v2(cublasHandle_t handle, int n, const T* x, int incx,           \
                                     int* result) {                                                \
    return gpusim::reduce_vector("amin", handle, n, x, incx, result);                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

GPUSIM_BLAS_ON_VECTORS(float, S, s)
GPUSIM_BLAS_ON_VECTORS(double, D, d)
#endif
