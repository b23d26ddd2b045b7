// A shared-memory tree with growing strides, and so with bank conflicts.
#include "warp_reduce.hpp"

constexpr int threads = 256;
constexpr int tile = 8 * threads;

__global__ void sum_kernel(const float* values, std::size_t n, float* total) {
  __shared__ float sums[tile];
  for (int k = threadIdx.x; k < tile; k += threads) {
    const std::size_t i = std::size_t{blockIdx.x} * tile + k;
    sums[k] = i < n ? values[i] : 0;
  }
  __syncthreads();
  for (int step = 1; step < tile; step *= 2) {
    for (int k = 2 * step * threadIdx.x; k < tile; k += 2 * step * threads) {
      sums[k] += sums[k + step];
    }
    __syncthreads();
  }
  if (threadIdx.x == 0) {
    atomicAdd(total, sums[0]);
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  cudaMemsetAsync(total, 0, sizeof(float));
  if (n == 0) {
    return;
  }
  sum_kernel<<<(n + tile - 1) / tile, threads>>>(values, n, total);
}
