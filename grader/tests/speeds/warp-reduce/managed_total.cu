// The blocks add into a managed variable that the host clears and reads, so its page migrates.
#include <algorithm>

#include "warp_reduce.hpp"

constexpr int threads = 512;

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

__global__ void sum_kernel(const float* values, std::size_t n, float* total) {
  float sum = 0;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    sum += values[i];
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) {
    atomicAdd(total, sum);
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  cudaMemsetAsync(total, 0, sizeof(float));
  if (n == 0) {
    return;
  }
  float* sum = nullptr;
  cudaMallocManaged(&sum, sizeof(float));
  *sum = 0;
  sum_kernel<<<std::min<std::size_t>((n + threads - 1) / threads, 1024), threads>>>(values, n, sum);
  cudaDeviceSynchronize();
  const float result = *sum;
  cudaMemcpy(total, &result, sizeof(float), cudaMemcpyHostToDevice);
  cudaFree(sum);
}
