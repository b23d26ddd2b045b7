// Eight lanes for each row add into volatile shared memory, and one lane adds up their sums.
#include "csr_spmv.hpp"

__global__ void multiply_kernel(SparseMatrix matrix, const float* x, float* y) {
  __shared__ volatile float sums[128][8];
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  sums[threadIdx.y][threadIdx.x] = 0;
  if (row < matrix.rows) {
    for (int e = matrix.starts[row] + threadIdx.x; e < matrix.starts[row + 1]; e += 8) {
      sums[threadIdx.y][threadIdx.x] =
          sums[threadIdx.y][threadIdx.x] + matrix.values[e] * x[matrix.columns[e]];
    }
  }
  __syncthreads();
  if (row < matrix.rows && threadIdx.x == 0) {
    float sum = 0;
    for (int lane = 0; lane < 8; ++lane) {
      sum += sums[threadIdx.y][lane];
    }
    y[row] = sum;
  }
}

void multiply(SparseMatrix matrix, const float* x, float* y) {
  if (matrix.rows == 0) {
    return;
  }
  multiply_kernel<<<(matrix.rows + 127) / 128, dim3(8, 128)>>>(matrix, x, y);
}
