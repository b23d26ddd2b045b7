// A whole warp and five shuffles for each row, even for rows of 7 entries.
#include "csr_spmv.hpp"

__global__ void multiply_kernel(SparseMatrix m, const float* x, float* y) {
  const int row = blockIdx.x * 8 + threadIdx.x / 32, lane = threadIdx.x % 32;
  float sum = 0;
  if (row < m.rows) {
    for (int e = m.starts[row] + lane; e < m.starts[row + 1]; e += 32) {
      sum += m.values[e] * x[m.columns[e]];
    }
  }
  for (int d = 16; d > 0; d /= 2) {
    sum += __shfl_down_sync(0xFFFFFFFF, sum, d);
  }
  if (row < m.rows && lane == 0) {
    y[row] = sum;
  }
}

void multiply(SparseMatrix matrix, const float* x, float* y) {
  if (matrix.rows > 0) {
    multiply_kernel<<<(matrix.rows + 7) / 8, 256>>>(matrix, x, y);
  }
}
