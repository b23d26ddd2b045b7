// A warp for each row, whose lanes add their sums to one float in shared memory with atomics.
#include "csr_spmv.hpp"

constexpr int rows_per_block = 8;

__global__ void spmv_kernel(SparseMatrix m, const float* x, float* y) {
  __shared__ float sums[rows_per_block];
  const int row = blockIdx.x * rows_per_block + threadIdx.y;
  if (threadIdx.x == 0) {
    sums[threadIdx.y] = 0;
  }
  __syncthreads();
  if (row < m.rows) {
    const int first = m.starts[row] + threadIdx.x;
    const int end = m.starts[row + 1];
    float sum = 0;
    for (int e = first; e < end; e += 32) {
      sum += m.values[e] * x[m.columns[e]];
    }
    if (first < end) {
      atomicAdd(&sums[threadIdx.y], sum);
    }
  }
  __syncthreads();
  if (row < m.rows && threadIdx.x == 0) {
    y[row] = sums[threadIdx.y];
  }
}

void multiply(SparseMatrix matrix, const float* x, float* y) {
  if (matrix.rows > 0) {
    const int blocks = (matrix.rows + rows_per_block - 1) / rows_per_block;
    spmv_kernel<<<blocks, dim3(32, rows_per_block)>>>(matrix, x, y);
  }
}
