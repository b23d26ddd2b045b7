// A grid-stride loop with four accumulators, and a second launch that adds the partial sums.
#include <algorithm>

#include "warp_reduce.hpp"

constexpr int threads = 512;
constexpr int max_blocks = 1024;

__device__ float partial_sums[max_blocks];

__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_down_sync(0xFFFFFFFF, value, distance);
  }
  return value;
}

__global__ void sum_kernel(const float* __restrict__ values, int n, float* sums) {
  const int stride = gridDim.x * threads;
  float accumulators[4] = {};
  int i = blockIdx.x * threads + threadIdx.x;
  for (; i + 3 * stride < n; i += 4 * stride) {
    for (int k = 0; k < 4; ++k) {
      accumulators[k] += values[i + k * stride];
    }
  }
  for (; i < n; i += stride) {
    accumulators[0] += values[i];
  }

  __shared__ float warp_sums[threads / 32];
  float sum = warp_sum((accumulators[0] + accumulators[1]) + (accumulators[2] + accumulators[3]));
  if (threadIdx.x % 32 == 0) {
    warp_sums[threadIdx.x / 32] = sum;
  }
  __syncthreads();
  if (threadIdx.x < 32) {
    sum = warp_sum(threadIdx.x < threads / 32 ? warp_sums[threadIdx.x] : 0);
    if (threadIdx.x == 0) {
      sums[blockIdx.x] = sum;
    }
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  float* partials = nullptr;
  cudaGetSymbolAddress(reinterpret_cast<void**>(&partials), partial_sums);
  const int blocks = std::min<std::size_t>(n / (4 * threads) + 1, max_blocks);
  sum_kernel<<<blocks, threads>>>(values, static_cast<int>(n), partials);
  sum_kernel<<<1, threads>>>(partials, blocks, total);
}
