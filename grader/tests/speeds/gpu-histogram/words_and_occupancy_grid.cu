// Loads four bytes at a time into one shared histogram, in a grid from the occupancy API.
#include <algorithm>
#include <cstdint>

#include "gpu_histogram.hpp"

__global__ void histogram_kernel(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  __shared__ unsigned own[bins];
  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) {
    own[bin] = 0;
  }
  __syncthreads();
  const std::size_t gap = -reinterpret_cast<std::uintptr_t>(bytes) % 4;
  const std::size_t head = gap < n ? gap : n;
  const std::size_t words = (n - head) / 4;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < words; i += stride) {
    const uchar4 four = reinterpret_cast<const uchar4*>(bytes + head)[i];
    atomicAdd(&own[four.x], 1);
    atomicAdd(&own[four.y], 1);
    atomicAdd(&own[four.z], 1);
    atomicAdd(&own[four.w], 1);
  }
  if (blockIdx.x == 0 && threadIdx.x < n - 4 * words) {
    atomicAdd(&own[bytes[threadIdx.x < head ? threadIdx.x : threadIdx.x + 4 * words]], 1);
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
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  int blocks_per_sm = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, histogram_kernel, 512, 0);
  histogram_kernel<<<std::min<std::size_t>(sms * blocks_per_sm, n / 8192 + 1), 512>>>(bytes, n,
                                                                                      counts);
}
