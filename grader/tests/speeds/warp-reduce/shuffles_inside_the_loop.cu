// Reduces across the warp after every load, instead of once at the end.
#include <algorithm>

#include "warp_reduce.hpp"

__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(0xFFFFFFFF, value, distance);
  }
  return value;
}

__global__ void sum_kernel(const float* values, std::size_t n, float* total) {
  float sum = 0;
  for (std::size_t base = blockIdx.x * blockDim.x; base < n; base += gridDim.x * blockDim.x) {
    const std::size_t i = base + threadIdx.x;
    sum += warp_sum(i < n ? values[i] : 0);
  }
  if (threadIdx.x % 32 == 0) {
    atomicAdd(total, sum);
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  cudaMemsetAsync(total, 0, sizeof(float));
  if (n == 0) {
    return;
  }
  sum_kernel<<<std::min<std::size_t>((n + 255) / 256, 2048), 256>>>(values, n, total);
}
