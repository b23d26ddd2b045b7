// Cuts the array into one contiguous share for each of 65,536 threads.
#include "warp_reduce.hpp"

__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(0xFFFFFFFF, value, distance);
  }
  return value;
}

__global__ void sum_kernel(const float* values, std::size_t n, float* total) {
  const std::size_t threads = gridDim.x * blockDim.x;
  const std::size_t share = (n + threads - 1) / threads;
  const std::size_t first = (blockIdx.x * blockDim.x + threadIdx.x) * share;
  float sum = 0;
  for (std::size_t i = first; i < first + share && i < n; ++i) {
    sum += values[i];
  }
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) {
    atomicAdd(total, sum);
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  cudaMemsetAsync(total, 0, sizeof(float));
  if (n == 0) {
    return;
  }
  sum_kernel<<<256, 256>>>(values, n, total);
}
