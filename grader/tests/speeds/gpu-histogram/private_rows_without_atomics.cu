// Blocks of one warp, where each lane has a row of shared counters: low occupancy, no atomics.
#include <cstdint>

#include "gpu_histogram.hpp"

__global__ void histogram_kernel(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  __shared__ unsigned own[32][bins];
  for (int bin = 0; bin < bins; ++bin) {
    own[threadIdx.x][bin] = 0;
  }
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    ++own[threadIdx.x][bytes[i]];
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < bins; bin += 32) {
    unsigned total = 0;
    for (const auto& row : own) {
      total += row[bin];
    }
    atomicAdd(&counts[bin], total);
  }
}

void histogram(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  cudaMemsetAsync(counts, 0, bins * sizeof(unsigned));
  if (n == 0) {
    return;
  }
  histogram_kernel<<<n / 65536 + 1, 32>>>(bytes, n, counts);
}
