// Four lanes for every row, with __ldg and an unrolled loop.
#include "csr_spmv.hpp"

__global__ void multiply_kernel(SparseMatrix matrix, const float* x, float* y) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  float sum = 0;
  if (row < matrix.rows) {
    const int end = __ldg(matrix.starts + row + 1);
#pragma unroll 4
    for (int e = __ldg(matrix.starts + row) + threadIdx.x; e < end; e += 4) {
      sum += __ldg(matrix.values + e) * __ldg(x + __ldg(matrix.columns + e));
    }
  }
  sum += __shfl_xor_sync(0xFFFFFFFF, sum, 2);
  sum += __shfl_xor_sync(0xFFFFFFFF, sum, 1);
  if (row < matrix.rows && threadIdx.x == 0) {
    y[row] = sum;
  }
}

void multiply(SparseMatrix matrix, const float* x, float* y) {
  if (matrix.rows == 0) {
    return;
  }
  multiply_kernel<<<(matrix.rows + 31) / 32, dim3(4, 32)>>>(matrix, x, y);
}
