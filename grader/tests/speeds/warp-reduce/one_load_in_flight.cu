// One scalar load in flight for each thread, and only 512 blocks of 256.
#include <algorithm>

#include "warp_reduce.hpp"

__global__ void sum_kernel(const float* values, std::size_t n, float* total) {
  float sum = 0;
#pragma unroll 1
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    sum += values[i];
  }
  for (int d = 16; d > 0; d /= 2) {
    sum += __shfl_down_sync(0xFFFFFFFF, sum, d);
  }
  if (threadIdx.x % 32 == 0) {
    atomicAdd(total, sum);
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  cudaMemsetAsync(total, 0, sizeof(float));
  if (n > 0) {
    sum_kernel<<<std::min<std::size_t>((n + 255) / 256, 512), 256>>>(values, n, total);
  }
}
