// A block streams its rows' products through shared memory, and a thread adds up each row.
#include "csr_spmv.hpp"

constexpr int threads = 128;
constexpr int tile = 1024;

__global__ void multiply_kernel(SparseMatrix matrix, const float* x, float* y) {
  __shared__ float products[tile];
  const int first_row = blockIdx.x * threads;
  const int row = first_row + threadIdx.x;
  const int own_start = matrix.starts[min(row, matrix.rows)];
  const int own_end = matrix.starts[min(row + 1, matrix.rows)];
  const int end = matrix.starts[min(first_row + threads, matrix.rows)];
  float sum = 0;
  for (int base = matrix.starts[first_row]; base < end; base += tile) {
    for (int e = base + threadIdx.x; e < min(end, base + tile); e += threads) {
      products[e - base] = matrix.values[e] * x[matrix.columns[e]];
    }
    __syncthreads();
    for (int e = max(own_start, base); e < min(own_end, base + tile); ++e) {
      sum += products[e - base];
    }
    __syncthreads();
  }
  if (row < matrix.rows) {
    y[row] = sum;
  }
}

void multiply(SparseMatrix matrix, const float* x, float* y) {
  if (matrix.rows == 0) {
    return;
  }
  multiply_kernel<<<(matrix.rows + threads - 1) / threads, threads>>>(matrix, x, y);
}
