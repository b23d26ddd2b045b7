// Blocks store their histograms in an allocated array, and one block adds them up.
#include <algorithm>
#include <cstdint>

#include "gpu_histogram.hpp"

__global__ void histogram_kernel(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  __shared__ unsigned own[bins];
  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) {
    own[bin] = 0;
  }
  __syncthreads();
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    atomicAdd(&own[bytes[i]], 1);
  }
  __syncthreads();
  counts[blockIdx.x * bins + threadIdx.x] = own[threadIdx.x];
}

__global__ void merge_kernel(const unsigned* partials, int blocks, unsigned* counts) {
  for (int block = 0; block < blocks; ++block) {
    counts[threadIdx.x] += partials[block * bins + threadIdx.x];
  }
}

void histogram(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  cudaMemsetAsync(counts, 0, bins * sizeof(unsigned));
  if (n == 0) {
    return;
  }
  const int blocks = std::min<std::size_t>(n / 4096 + 1, 1000);
  unsigned* partials = nullptr;
  cudaMalloc(&partials, blocks * bins * sizeof(unsigned));
  histogram_kernel<<<blocks, bins>>>(bytes, n, partials);
  merge_kernel<<<1, bins>>>(partials, blocks, counts);
  cudaFree(partials);
}
