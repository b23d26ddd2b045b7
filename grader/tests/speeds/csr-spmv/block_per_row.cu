// A block of 128 threads for each row, with a tree in shared memory.
#include "csr_spmv.hpp"

constexpr int threads = 128;

// Every thread of the block calls this, and gets the sum.
__device__ float block_sum(float value) {
  __shared__ float sums[threads];
  sums[threadIdx.x] = value;
  __syncthreads();
  for (int half = threads / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) {
      sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    __syncthreads();
  }
  const float total = sums[0];
  __syncthreads();
  return total;
}

__global__ void multiply_kernel(SparseMatrix matrix, const float* x, float* y) {
  const int row = blockIdx.x;
  float sum = 0;
  for (int e = matrix.starts[row] + threadIdx.x; e < matrix.starts[row + 1]; e += threads) {
    sum += matrix.values[e] * x[matrix.columns[e]];
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) {
    y[row] = sum;
  }
}

void multiply(SparseMatrix matrix, const float* x, float* y) {
  if (matrix.rows == 0) {
    return;
  }
  multiply_kernel<<<matrix.rows, threads>>>(matrix, x, y);
}
