// A block counts 8,192 bytes, and thread 0 alone clears its histogram and adds it to the result.
#include "gpu_histogram.hpp"

constexpr int threads = 256;
constexpr int tile = 8192;

__global__ void histogram_kernel(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  __shared__ unsigned own[bins];
  if (threadIdx.x == 0) {
    for (int bin = 0; bin < bins; ++bin) {
      own[bin] = 0;
    }
  }
  __syncthreads();
  const std::size_t first = std::size_t{blockIdx.x} * tile;
  for (int k = threadIdx.x; k < tile && first + k < n; k += threads) {
    atomicAdd(&own[bytes[first + k]], 1);
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int bin = 0; bin < bins; ++bin) {
      atomicAdd(&counts[bin], own[bin]);
    }
  }
}

void histogram(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  cudaMemset(counts, 0, bins * sizeof(unsigned));
  if (n > 0) {
    histogram_kernel<<<(n + tile - 1) / tile, threads>>>(bytes, n, counts);
  }
}
