// Blocks store partial sums, and the last one to finish adds them up.
#include <algorithm>

#include "warp_reduce.hpp"

constexpr int threads = 256;
constexpr int most_blocks = 1024;
__device__ volatile float partials[most_blocks];
__device__ unsigned finished = 0;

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
  __shared__ bool is_last;
  float sum = 0;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    sum += values[i];
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) {
    partials[blockIdx.x] = sum;
    __threadfence();
    // The counter wraps to 0, ready for the next call.
    is_last = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (is_last) {
    sum = 0;
    for (unsigned block = threadIdx.x; block < gridDim.x; block += threads) {
      sum += partials[block];
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) {
      *total = sum;
    }
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  cudaMemsetAsync(total, 0, sizeof(float));
  if (n == 0) {
    return;
  }
  sum_kernel<<<std::min<std::size_t>((n + threads - 1) / threads, most_blocks), threads>>>(
      values, n, total);
}
