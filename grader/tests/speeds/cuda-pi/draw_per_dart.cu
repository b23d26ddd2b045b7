// A whole draw for each dart, of which half is thrown away.
#include <algorithm>

#include "cuda_pi.hpp"

__global__ void throw_kernel(std::uint64_t seed, std::uint64_t first, std::uint64_t end,
                             unsigned long long* hits) {
  unsigned long long count = 0;
  for (std::uint64_t dart = first + blockIdx.x * blockDim.x + threadIdx.x; dart < end;
       dart += gridDim.x * blockDim.x) {
    const uint4 bits = philox(seed, dart / 2);
    if (dart % 2 == 0) {
      count += is_hit(bits.x, bits.y);
    } else {
      count += is_hit(bits.z, bits.w);
    }
  }
  for (int d = 16; d > 0; d /= 2) {
    count += __shfl_down_sync(0xFFFFFFFF, count, d);
  }
  if (threadIdx.x % 32 == 0) {
    atomicAdd(hits, count);
  }
}

void count_hits(std::uint64_t seed, std::uint64_t first, std::uint64_t darts,
                unsigned long long* hits) {
  cudaMemsetAsync(hits, 0, sizeof *hits);
  if (darts == 0) {
    return;
  }
  throw_kernel<<<std::min<std::uint64_t>(darts / 1024 + 1, 2048), 256>>>(seed, first, first + darts,
                                                                         hits);
}
