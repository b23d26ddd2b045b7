// Eight launches each read the whole array, and count only the values in their range of 32 bins.
#include <algorithm>

#include "gpu_histogram.hpp"

__global__ void range_kernel(const std::uint8_t* bytes, std::size_t n, unsigned* counts, int low) {
  __shared__ unsigned range[32];
  if (threadIdx.x < 32) {
    range[threadIdx.x] = 0;
  }
  __syncthreads();
  std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  while (i < n) {
    const int value = bytes[i];
    if (value >= low && value < low + 32) {
      atomicAdd(&range[value - low], 1);
    }
    i += blockDim.x * gridDim.x;
  }
  __syncthreads();
  if (threadIdx.x < 32) {
    atomicAdd(&counts[low + threadIdx.x], range[threadIdx.x]);
  }
}

void histogram(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  cudaMemset(counts, 0, bins * sizeof(unsigned));
  const int blocks = std::min<std::size_t>(n / 4096 + 1, 1000);
  for (int low = 0; low < bins; low += 32) {
    range_kernel<<<blocks, 256>>>(bytes, n, counts, low);
  }
}
