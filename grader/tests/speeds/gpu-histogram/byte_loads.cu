// Loads of one byte, four in flight for each thread.
#include <algorithm>

#include "gpu_histogram.hpp"

__global__ void histogram_kernel(const std::uint8_t* __restrict__ bytes, unsigned n,
                                 unsigned* counts) {
  __shared__ unsigned own[bins];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned i = blockIdx.x * 1024 + threadIdx.x; i < n; i += gridDim.x * 1024) {
    int held[4];
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      held[k] = i + 256 * k < n ? bytes[i + 256 * k] : -1;
    }
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      if (held[k] >= 0) {
        atomicAdd(&own[held[k]], 1u);
      }
    }
  }
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

void histogram(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  cudaMemsetAsync(counts, 0, bins * sizeof(unsigned));
  if (n > 0) {
    histogram_kernel<<<std::min<std::size_t>(n / 4096 + 1, 2048), bins>>>(bytes, n, counts);
  }
}
