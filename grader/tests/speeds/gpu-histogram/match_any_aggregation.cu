// Lanes with equal bytes find each other with __match_any_sync, and one of them adds.
#include <algorithm>
#include <cstdint>

#include "gpu_histogram.hpp"

__global__ void histogram_kernel(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  __shared__ unsigned own[bins];
  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) {
    own[bin] = 0;
  }
  __syncthreads();
  for (std::size_t base = blockIdx.x * blockDim.x; base < n; base += gridDim.x * blockDim.x) {
    const std::size_t i = base + threadIdx.x;
    const int value = i < n ? bytes[i] : -1;
    const unsigned peers = __match_any_sync(0xFFFFFFFF, value);
    if (value >= 0 && threadIdx.x % 32 == __ffs(peers) - 1) {
      atomicAdd(&own[value], __popc(peers));
    }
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
  histogram_kernel<<<std::min<std::size_t>(n / 4096 + 1, 2048), 256>>>(bytes, n, counts);
}
