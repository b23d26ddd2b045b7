// 512 blocks of 64 threads loop over the rows, with a shared-memory tree for every row.
#include <algorithm>

#include "csr_spmv.hpp"

constexpr int width = 64;

__global__ void rows_kernel(SparseMatrix matrix, const float* x, float* y) {
  __shared__ float parts[width];
  const int t = threadIdx.x;
  for (int row = blockIdx.x; row < matrix.rows; row += gridDim.x) {
    float sum = 0;
    for (int e = matrix.starts[row] + t; e < matrix.starts[row + 1]; e += width) {
      sum += matrix.values[e] * x[matrix.columns[e]];
    }
    parts[t] = sum;
    __syncthreads();
    for (int active = width / 2; active > 0; active /= 2) {
      if (t < active) {
        parts[t] += parts[t + active];
      }
      __syncthreads();
    }
    if (t == 0) {
      y[row] = parts[0];
    }
  }
}

void multiply(SparseMatrix matrix, const float* x, float* y) {
  if (matrix.rows > 0) {
    rows_kernel<<<std::min(matrix.rows, 512), width>>>(matrix, x, y);
  }
}
