// 512 blocks of one warp each do a contiguous share of the rows, one after another.
#include "csr_spmv.hpp"

__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(0xFFFFFFFF, value, distance);
  }
  return value;
}

__global__ void multiply_kernel(SparseMatrix matrix, const float* x, float* y) {
  const int share = (matrix.rows + gridDim.x - 1) / gridDim.x;
  const int first = blockIdx.x * share;
  for (int row = first; row < min(matrix.rows, first + share); ++row) {
    float sum = 0;
    for (int e = matrix.starts[row] + threadIdx.x; e < matrix.starts[row + 1]; e += 32) {
      sum += matrix.values[e] * x[matrix.columns[e]];
    }
    sum = warp_sum(sum);
    if (threadIdx.x == 0) {
      y[row] = sum;
    }
  }
}

void multiply(SparseMatrix matrix, const float* x, float* y) {
  if (matrix.rows == 0) {
    return;
  }
  multiply_kernel<<<512, 32>>>(matrix, x, y);
}
