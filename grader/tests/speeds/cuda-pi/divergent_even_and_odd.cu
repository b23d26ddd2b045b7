// A thread for each dart, and even and odd darts draw in different branches.
#include <cstdint>

#include "cuda_pi.hpp"

__device__ __noinline__ bool even_dart(std::uint64_t seed, std::uint64_t dart) {
  const uint4 bits = philox(seed, dart / 2);
  return is_hit(bits.x, bits.y);
}

__device__ __noinline__ bool odd_dart(std::uint64_t seed, std::uint64_t dart) {
  const uint4 bits = philox(seed, dart / 2);
  return is_hit(bits.z, bits.w);
}

__global__ void count_kernel(std::uint64_t seed, std::uint64_t first, std::uint64_t end,
                             unsigned long long* hits) {
  unsigned long long count = 0;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < end - first;
       i += stride) {
    const std::uint64_t dart = first + i;
    if (dart % 2 == 0) {
      count += even_dart(seed, dart);
    } else {
      count += odd_dart(seed, dart);
    }
  }
  atomicAdd(hits, count);
}

void count_hits(std::uint64_t seed, std::uint64_t first, std::uint64_t darts,
                unsigned long long* hits) {
  cudaMemsetAsync(hits, 0, sizeof(*hits));
  if (darts == 0) {
    return;
  }
  const std::uint64_t end = first + darts;
  count_kernel<<<512, 256>>>(seed, first, end, hits);
}
