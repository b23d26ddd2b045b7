// The main loop takes whole draws with no range test. One thread adds the darts at the two ends.
#include <algorithm>

#include "cuda_pi.hpp"

using u64 = std::uint64_t;

__global__ void throw_kernel(u64 seed, u64 first, u64 end, unsigned long long* hits) {
  const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long count = 0;
  for (u64 k = (first + 1) / 2 + id; k < end / 2; k += gridDim.x * blockDim.x) {
    const uint4 r = philox(seed, k);
    count += is_hit(r.x, r.y) + is_hit(r.z, r.w);
  }
  if (id == 0 && first % 2 == 1) {
    const uint4 r = philox(seed, first / 2);
    count += is_hit(r.z, r.w);
  }
  if (id == 0 && end % 2 == 1) {
    const uint4 r = philox(seed, end / 2);
    count += is_hit(r.x, r.y);
  }
  for (int d = 16; d > 0; d /= 2) {
    count += __shfl_down_sync(0xFFFFFFFF, count, d);
  }
  if (threadIdx.x % 32 == 0) {
    atomicAdd(hits, count);
  }
}

void count_hits(u64 seed, u64 first, u64 darts, unsigned long long* hits) {
  cudaMemsetAsync(hits, 0, sizeof *hits);
  if (darts > 0) {
    throw_kernel<<<std::min<u64>(darts / 1024 + 1, 4096), 256>>>(seed, first, first + darts, hits);
  }
}
