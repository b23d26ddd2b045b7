// Each block has a private histogram, but it is in global memory instead of shared memory.
#include <algorithm>

#include "gpu_histogram.hpp"

constexpr int threads = bins;
constexpr int max_blocks = 512;

__device__ unsigned block_counts[max_blocks][bins];

__global__ void histogram_kernel(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  unsigned* own = block_counts[blockIdx.x];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (std::size_t i = blockIdx.x * threads + threadIdx.x; i < n; i += gridDim.x * threads) {
    atomicAdd(&own[bytes[i]], 1);
  }
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

void histogram(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  cudaMemset(counts, 0, bins * sizeof(unsigned));
  const int blocks = std::min<std::size_t>(n / 4096 + 1, max_blocks);
  histogram_kernel<<<blocks, threads>>>(bytes, n, counts);
}
