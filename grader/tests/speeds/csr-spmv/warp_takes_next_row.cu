// Persistent warps take one row at a time from an atomic counter.
#include <algorithm>

#include "csr_spmv.hpp"

__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(0xFFFFFFFF, value, distance);
  }
  return value;
}

__global__ void multiply_kernel(SparseMatrix matrix, const float* x, float* y, int* next) {
  while (true) {
    const int row = __shfl_sync(0xFFFFFFFF, threadIdx.x == 0 ? atomicAdd(next, 1) : 0, 0);
    if (row >= matrix.rows) {
      return;
    }
    float sum = 0;
    for (int e = matrix.starts[row] + threadIdx.x; e < matrix.starts[row + 1]; e += 32) {
      sum += matrix.values[e] * x[matrix.columns[e]];
    }
    sum = warp_sum(sum);
    if (threadIdx.x == 0) {
      y[row] = sum;
    }
  }
}

void multiply(SparseMatrix matrix, const float* x, float* y) {
  if (matrix.rows == 0) {
    return;
  }
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  int* next = nullptr;
  cudaMallocAsync(&next, sizeof(int), 0);
  cudaMemsetAsync(next, 0, sizeof(int));
  multiply_kernel<<<std::min(8 * sms, matrix.rows / 8 + 1), dim3(32, 8)>>>(matrix, x, y, next);
  cudaFreeAsync(next, 0);
}
