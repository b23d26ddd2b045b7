// cuBLAS's handles, statuses and copies. Every math mode computes in full precision.
#if __has_include(<cublas_v2.h>)
#include "gpusim/cudart/blas.hpp"

namespace gpusim {
namespace {

template <typename Action>
cublasStatus_t with_blas_handle(cublasHandle_t handle, Action action) {
  if (!Handles<cublasContext>::has(handle)) {
    return CUBLAS_STATUS_NOT_INITIALIZED;
  }
  action();
  return CUBLAS_STATUS_SUCCESS;
}

// With a stream, the copy is asynchronous.
cublasStatus_t transfer_matrix(int rows, int columns, int element_bytes, const void* from,
                               int from_rows, void* to, int to_rows,
                               std::optional<cudaStream_t> stream) {
  if (rows < 0 || columns < 0 || element_bytes <= 0 || from_rows <= 0 || to_rows <= 0) {
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  const std::size_t size = element_bytes;
  const bool is_dense = from_rows == rows && to_rows == rows;
  const std::size_t width = size * rows * (is_dense ? columns : 1);
  const std::size_t height = is_dense ? 1 : columns;
  const std::size_t to_pitch = is_dense ? width : size * to_rows;
  const std::size_t from_pitch = is_dense ? width : size * from_rows;
  const cudaError_t error =
      stream ? cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, cudaMemcpyDefault,
                                 *stream)
             : cudaMemcpy2D(to, to_pitch, from, from_pitch, width, height, cudaMemcpyDefault);
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

// Of those that the simulator gives.
std::pair<const char*, const char*> describe_blas_status(cublasStatus_t status) {
  switch (status) {
    case CUBLAS_STATUS_SUCCESS:
      return {"CUBLAS_STATUS_SUCCESS", "success"};
    case CUBLAS_STATUS_NOT_INITIALIZED:
      return {"CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"};
    case CUBLAS_STATUS_INVALID_VALUE:
      return {"CUBLAS_STATUS_INVALID_VALUE", "an argument is not valid"};
    case CUBLAS_STATUS_MAPPING_ERROR:
      return {"CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory failed"};
    default:
      return {"unknown", "an unknown status"};
  }
}

}  // namespace
}  // namespace gpusim

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  *handle = gpusim::Handles<cublasContext>::create();
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  return gpusim::Handles<cublasContext>::destroy(handle) ? CUBLAS_STATUS_SUCCESS
                                                         : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t streamId) {
  return gpusim::with_blas_handle(handle, [&] { handle->stream = streamId; });
}

cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* streamId) {
  return gpusim::with_blas_handle(handle, [&] { *streamId = handle->stream; });
}

cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode) {
  return gpusim::with_blas_handle(handle, [&] { handle->pointer_mode = mode; });
}

cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return gpusim::with_blas_handle(handle, [&] { *mode = handle->pointer_mode; });
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return gpusim::with_blas_handle(handle, [&] { handle->math_mode = mode; });
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return gpusim::with_blas_handle(handle, [&] { *mode = handle->math_mode; });
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int* version) {
  return gpusim::with_blas_handle(handle, [&] { *version = CUBLAS_VERSION; });
}

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* /*workspace*/,
                                     std::size_t /*workspaceSizeInBytes*/) {
  return gpusim::with_blas_handle(handle, [] {});
}

cublasStatus_t cublasSetMatrix(int rows, int cols, int elemSize, const void* A, int lda, void* B,
                               int ldb) {
  return gpusim::transfer_matrix(rows, cols, elemSize, A, lda, B, ldb, std::nullopt);
}

cublasStatus_t cublasSetVector(int n, int elemSize, const void* x, int incx, void* devicePtr,
                               int incy) {
  return gpusim::transfer_matrix(1, n, elemSize, x, incx, devicePtr, incy, std::nullopt);
}

cublasStatus_t cublasSetMatrixAsync(int rows, int cols, int elemSize, const void* A, int lda,
                                    void* B, int ldb, cudaStream_t stream) {
  return gpusim::transfer_matrix(rows, cols, elemSize, A, lda, B, ldb, stream);
}

cublasStatus_t cublasSetVectorAsync(int n, int elemSize, const void* hostPtr, int incx,
                                    void* devicePtr, int incy, cudaStream_t stream) {
  return gpusim::transfer_matrix(1, n, elemSize, hostPtr, incx, devicePtr, incy, stream);
}

cublasStatus_t cublasGetMatrix(int rows, int cols, int elemSize, const void* A, int lda, void* B,
                               int ldb) {
  return gpusim::transfer_matrix(rows, cols, elemSize, A, lda, B, ldb, std::nullopt);
}

cublasStatus_t cublasGetVector(int n, int elemSize, const void* x, int incx, void* y, int incy) {
  return gpusim::transfer_matrix(1, n, elemSize, x, incx, y, incy, std::nullopt);
}

cublasStatus_t cublasGetMatrixAsync(int rows, int cols, int elemSize, const void* A, int lda,
                                    void* B, int ldb, cudaStream_t stream) {
  return gpusim::transfer_matrix(rows, cols, elemSize, A, lda, B, ldb, stream);
}

cublasStatus_t cublasGetVectorAsync(int n, int elemSize, const void* devicePtr, int incx,
                                    void* hostPtr, int incy, cudaStream_t stream) {
  return gpusim::transfer_matrix(1, n, elemSize, devicePtr, incx, hostPtr, incy, stream);
}

const char* cublasGetStatusName(cublasStatus_t status) {
  return gpusim::describe_blas_status(status).first;
}

const char* cublasGetStatusString(cublasStatus_t status) {
  return gpusim::describe_blas_status(status).second;
}
#endif
