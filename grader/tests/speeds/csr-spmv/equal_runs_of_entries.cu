// Balances the load: each thread takes 8 consecutive entries, and adds to their rows with atomics.
#include "csr_spmv.hpp"

constexpr int threads = 256;
constexpr int run = 8;

__device__ int row_of(const SparseMatrix& m, int entry) {
  int low = 0;
  int high = m.rows;
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    if (m.starts[middle] <= entry) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

__global__ void spmv_kernel(SparseMatrix m, const float* x, float* y) {
  int e = (blockIdx.x * threads + threadIdx.x) * run;
  if (e >= m.entries) {
    return;
  }
  const int end = min(e + run, m.entries);
  for (int row = row_of(m, e); e < end; ++row) {
    const int stop = min(end, m.starts[row + 1]);
    float sum = 0;
    for (; e < stop; ++e) {
      sum += m.values[e] * x[m.columns[e]];
    }
    atomicAdd(&y[row], sum);
  }
}

void multiply(SparseMatrix matrix, const float* x, float* y) {
  if (matrix.rows == 0) {
    return;
  }
  cudaMemsetAsync(y, 0, matrix.rows * sizeof(float));
  if (matrix.entries > 0) {
    const int blocks = (matrix.entries + threads * run - 1) / (threads * run);
    spmv_kernel<<<blocks, threads>>>(matrix, x, y);
  }
}
