// Copies a partial sum for each 512 elements to pageable memory, and adds them on the host.
#include <numeric>
#include <vector>

#include "warp_reduce.hpp"

constexpr int threads = 256;

// Every thread of the block calls this, and gets the sum.
__device__ float block_sum(float value) {
  __shared__ float sums[threads];
  sums[threadIdx.x] = value;
  __syncthreads();
  for (int half = threads / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) {
      sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    __syncthreads();
  }
  const float total = sums[0];
  __syncthreads();
  return total;
}

__global__ void sum_kernel(const float* values, std::size_t n, float* partials) {
  const std::size_t i = std::size_t{blockIdx.x} * 2 * threads + threadIdx.x;
  const float sum =
      block_sum((i < n ? values[i] : 0) + (i + threads < n ? values[i + threads] : 0));
  if (threadIdx.x == 0) {
    partials[blockIdx.x] = sum;
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  cudaMemsetAsync(total, 0, sizeof(float));
  if (n == 0) {
    return;
  }
  const std::size_t blocks = (n + 2 * threads - 1) / (2 * threads);
  float* partials = nullptr;
  cudaMalloc(&partials, blocks * sizeof(float));
  sum_kernel<<<blocks, threads>>>(values, n, partials);
  std::vector<float> on_host(blocks);
  cudaMemcpy(on_host.data(), partials, blocks * sizeof(float), cudaMemcpyDeviceToHost);
  const float sum = std::accumulate(on_host.begin(), on_host.end(), 0.0F);
  cudaMemcpy(total, &sum, sizeof(float), cudaMemcpyHostToDevice);
  cudaFree(partials);
}
