// Each thread reads 256 consecutive bytes, so a warp's load touches 32 cache lines.
#include <cstdint>

#include "gpu_histogram.hpp"

__global__ void histogram_kernel(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  __shared__ unsigned own[bins];
  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) {
    own[bin] = 0;
  }
  __syncthreads();
  const std::size_t first = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) * 256;
  for (std::size_t i = first; i < first + 256 && i < n; ++i) {
    atomicAdd(&own[bytes[i]], 1);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) {
    if (own[bin] > 0) {
      atomicAdd(&counts[bin], own[bin]);
    }
  }
}

void histogram(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  cudaMemsetAsync(counts, 0, bins * sizeof(unsigned));
  if (n == 0) {
    return;
  }
  histogram_kernel<<<(n + 65535) / 65536, 256>>>(bytes, n, counts);
}
