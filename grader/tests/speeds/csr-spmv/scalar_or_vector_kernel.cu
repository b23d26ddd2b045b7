// Two kernels: a thread for each row if the rows are short, and otherwise a warp for each row.
#include "csr_spmv.hpp"

constexpr int threads = 256;

__global__ void scalar_kernel(SparseMatrix m, const float* x, float* y) {
  const int row = blockIdx.x * threads + threadIdx.x;
  if (row < m.rows) {
    float sum = 0;
    for (int e = m.starts[row]; e < m.starts[row + 1]; ++e) {
      sum += m.values[e] * x[m.columns[e]];
    }
    y[row] = sum;
  }
}

__global__ void vector_kernel(SparseMatrix m, const float* x, float* y) {
  const int row = (blockIdx.x * threads + threadIdx.x) / 32;
  const int lane = threadIdx.x % 32;
  if (row >= m.rows) {
    return;
  }
  float sum = 0;
  for (int e = m.starts[row] + lane; e < m.starts[row + 1]; e += 32) {
    sum += m.values[e] * x[m.columns[e]];
  }
  for (int distance = 16; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(0xFFFFFFFF, sum, distance);
  }
  if (lane == 0) {
    y[row] = sum;
  }
}

void multiply(SparseMatrix matrix, const float* x, float* y) {
  if (matrix.rows == 0) {
    return;
  }
  if (matrix.entries / matrix.rows < 16) {
    scalar_kernel<<<(matrix.rows + threads - 1) / threads, threads>>>(matrix, x, y);
  } else {
    vector_kernel<<<(matrix.rows * 32 + threads - 1) / threads, threads>>>(matrix, x, y);
  }
}
