// Launches a block of 32 threads for each row, which adds up its sums with shuffles.
#include "csr_spmv.hpp"

__global__ void spmv_kernel(SparseMatrix m, const float* x, float* y) {
  const int row = blockIdx.x;
  float sum = 0;
  for (int e = m.starts[row] + threadIdx.x; e < m.starts[row + 1]; e += 32) {
    sum += m.values[e] * x[m.columns[e]];
  }
  for (int distance = 16; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(0xFFFFFFFF, sum, distance);
  }
  if (threadIdx.x == 0) {
    y[row] = sum;
  }
}

void multiply(SparseMatrix matrix, const float* x, float* y) {
  if (matrix.rows > 0) {
    spmv_kernel<<<matrix.rows, 32>>>(matrix, x, y);
  }
}
