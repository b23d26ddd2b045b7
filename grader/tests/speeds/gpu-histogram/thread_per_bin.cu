// Each thread owns a bin, and compares it with every byte of a shared tile.
#include <cstdint>

#include "gpu_histogram.hpp"

constexpr int tile_size = 4096;

__global__ void histogram_kernel(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  __shared__ std::uint8_t tile[tile_size];
  const std::size_t first = std::size_t{blockIdx.x} * tile_size;
  const int length = n - first < tile_size ? n - first : tile_size;
  for (int k = threadIdx.x; k < length; k += bins) {
    tile[k] = bytes[first + k];
  }
  __syncthreads();
  unsigned count = 0;
  for (int k = 0; k < length; ++k) {
    count += tile[k] == threadIdx.x;
  }
  atomicAdd(&counts[threadIdx.x], count);
}

void histogram(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  cudaMemsetAsync(counts, 0, bins * sizeof(unsigned));
  if (n == 0) {
    return;
  }
  histogram_kernel<<<(n + tile_size - 1) / tile_size, bins>>>(bytes, n, counts);
}
