// A grid-stride loop in 1,024 blocks of one warp, so that no shared memory is needed.
#include <algorithm>

#include "warp_reduce.hpp"

__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_down_sync(0xFFFFFFFF, value, distance);
  }
  return value;
}

__global__ void sum_kernel(const float* values, std::size_t n, float* total) {
  float sum = 0;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    sum += values[i];
  }
  sum = warp_sum(sum);
  if (threadIdx.x == 0) {
    atomicAdd(total, sum);
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  cudaMemset(total, 0, sizeof(float));
  if (n > 0) {
    const int blocks = std::min<std::size_t>((n + 31) / 32, 1024);
    sum_kernel<<<blocks, 32>>>(values, n, total);
  }
}
