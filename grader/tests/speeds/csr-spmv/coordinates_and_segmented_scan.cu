// Expands the row numbers into a temporary, then does a segmented scan with shuffles.
#include "csr_spmv.hpp"

__global__ void expand_kernel(SparseMatrix matrix, int* rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < matrix.rows) {
    const int end = matrix.starts[row + 1];
    for (int e = matrix.starts[row]; e < end; ++e) {
      rows[e] = row;
    }
  }
}

__global__ void multiply_kernel(SparseMatrix matrix, const int* rows, const float* x, float* y) {
  const int e = blockIdx.x * blockDim.x + threadIdx.x;
  const int lane = threadIdx.x % 32;
  const int row = e < matrix.entries ? rows[e] : -1;
  float sum = row >= 0 ? matrix.values[e] * x[matrix.columns[e]] : 0;
  for (int distance = 1; distance < 32; distance *= 2) {
    const float earlier = __shfl_up_sync(0xFFFFFFFF, sum, distance);
    const int its_row = __shfl_up_sync(0xFFFFFFFF, row, distance);
    sum += lane >= distance && its_row == row ? earlier : 0;
  }
  const int next_row = __shfl_down_sync(0xFFFFFFFF, row, 1);
  if (row >= 0 && (lane == 31 || next_row != row)) {
    atomicAdd(&y[row], sum);
  }
}

void multiply(SparseMatrix matrix, const float* x, float* y) {
  if (matrix.rows == 0) {
    return;
  }
  int* rows = nullptr;
  cudaMalloc(&rows, (matrix.entries + 1) * sizeof(int));
  cudaMemset(y, 0, matrix.rows * sizeof(float));
  expand_kernel<<<matrix.rows / 256 + 1, 256>>>(matrix, rows);
  multiply_kernel<<<matrix.entries / 256 + 1, 256>>>(matrix, rows, x, y);
  cudaFree(rows);
}
