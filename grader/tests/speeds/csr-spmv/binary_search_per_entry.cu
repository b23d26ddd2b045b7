// A thread for each entry finds its row by binary search, and adds with an atomic.
#include "csr_spmv.hpp"

// The row that holds entry e, by binary search.
__device__ int row_of(SparseMatrix matrix, int e) {
  int low = 0;
  int high = matrix.rows;
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    if (matrix.starts[middle] <= e) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

__global__ void multiply_kernel(SparseMatrix matrix, const float* x, float* y) {
  const int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e < matrix.entries) {
    atomicAdd(&y[row_of(matrix, e)], matrix.values[e] * x[matrix.columns[e]]);
  }
}

void multiply(SparseMatrix matrix, const float* x, float* y) {
  if (matrix.rows == 0) {
    return;
  }
  cudaMemsetAsync(y, 0, matrix.rows * sizeof(float));
  multiply_kernel<<<matrix.entries / 256 + 1, 256>>>(matrix, x, y);
}
