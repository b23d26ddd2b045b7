// One element for each thread, and an atomic on the one total for each warp.
#include "warp_reduce.hpp"

__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(0xFFFFFFFF, value, distance);
  }
  return value;
}

__global__ void sum_kernel(const float* values, std::size_t n, float* total) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  float sum = i < n ? values[i] : 0;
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
  sum_kernel<<<(n + 255) / 256, 256>>>(values, n, total);
}
