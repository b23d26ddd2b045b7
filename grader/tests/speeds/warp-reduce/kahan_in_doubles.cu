// Converts to double and uses Kahan summation, in 128 blocks.
#include "warp_reduce.hpp"

__device__ double warp_sum(double value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(0xFFFFFFFF, value, distance);
  }
  return value;
}

__global__ void sum_kernel(const float* values, std::size_t n, float* total) {
  double sum = 0;
  double lost = 0;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    const double term = values[i] - lost;
    const double next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) {
    atomicAdd(total, static_cast<float>(sum));
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  cudaMemsetAsync(total, 0, sizeof(float));
  if (n == 0) {
    return;
  }
  sum_kernel<<<128, 256>>>(values, n, total);
}
