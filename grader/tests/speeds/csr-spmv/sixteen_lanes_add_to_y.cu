// y is cleared first. Sixteen lanes share a row, and each adds its sum to y with a global atomic.
#include "csr_spmv.hpp"

__global__ void multiply_kernel(SparseMatrix A, const float* x, float* y) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= A.rows) {
    return;
  }
  float part = 0;
  for (int e = A.starts[row] + threadIdx.x; e < A.starts[row + 1]; e += blockDim.x) {
    part += A.values[e] * x[A.columns[e]];
  }
  if (part != 0) {
    atomicAdd(&y[row], part);
  }
}

void multiply(SparseMatrix matrix, const float* x, float* y) {
  if (matrix.rows > 0) {
    cudaMemset(y, 0, matrix.rows * sizeof(float));
    multiply_kernel<<<(matrix.rows + 15) / 16, dim3(16, 16)>>>(matrix, x, y);
  }
}
