// Halves the array with each launch, in an allocated temporary.
#include "warp_reduce.hpp"

__global__ void fold(const float* from, float* to, std::size_t n, std::size_t half) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < half) {
    to[i] = from[i] + (i + half < n ? from[i + half] : 0);
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  cudaMemsetAsync(total, 0, sizeof(float));
  if (n == 0) {
    return;
  }
  float* work = nullptr;
  cudaMalloc(&work, (n + 1) / 2 * sizeof(float));
  const float* from = values;
  while (n > 1) {
    const std::size_t half = (n + 1) / 2;
    fold<<<(half + 255) / 256, 256>>>(from, work, n, half);
    from = work;
    n = half;
  }
  cudaMemcpy(total, from, sizeof(float), cudaMemcpyDeviceToDevice);
  cudaFree(work);
}
