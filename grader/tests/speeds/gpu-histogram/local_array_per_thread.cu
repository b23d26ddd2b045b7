// Each thread has a histogram of its own in local memory.
#include <algorithm>
#include <cstdint>

#include "gpu_histogram.hpp"

__global__ void histogram_kernel(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  __shared__ unsigned own[bins];
  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) {
    own[bin] = 0;
  }
  __syncthreads();
  unsigned mine[bins] = {};
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    ++mine[bytes[i]];
  }
  for (int bin = 0; bin < bins; ++bin) {
    atomicAdd(&own[bin], mine[bin]);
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
  histogram_kernel<<<std::min<std::size_t>(n / 32768 + 1, 512), 128>>>(bytes, n, counts);
}
