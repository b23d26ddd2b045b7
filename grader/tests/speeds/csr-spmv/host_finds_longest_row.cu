// Copies the row starts to pageable memory to choose the lanes from the longest row.
#include <algorithm>
#include <vector>

#include "csr_spmv.hpp"

__global__ void multiply_kernel(SparseMatrix matrix, const float* x, float* y) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  float sum = 0;
  if (row < matrix.rows) {
    for (int e = matrix.starts[row] + threadIdx.x; e < matrix.starts[row + 1]; e += blockDim.x) {
      sum += matrix.values[e] * x[matrix.columns[e]];
    }
  }
  for (int distance = blockDim.x / 2; distance > 0; distance /= 2) {
    sum += __shfl_xor_sync(0xFFFFFFFF, sum, distance);
  }
  if (row < matrix.rows && threadIdx.x == 0) {
    y[row] = sum;
  }
}

void multiply(SparseMatrix matrix, const float* x, float* y) {
  if (matrix.rows == 0) {
    return;
  }
  std::vector<int> starts(matrix.rows + 1);
  cudaMemcpy(starts.data(), matrix.starts, starts.size() * sizeof(int), cudaMemcpyDeviceToHost);
  int longest = 0;
  for (int row = 0; row < matrix.rows; ++row) {
    longest = std::max(longest, starts[row + 1] - starts[row]);
  }
  const int lanes = longest <= 16 ? 4 : 16;
  const int rows_per_block = 256 / lanes;
  multiply_kernel<<<(matrix.rows + rows_per_block - 1) / rows_per_block,
                    dim3(lanes, rows_per_block)>>>(matrix, x, y);
}
