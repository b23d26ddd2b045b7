// Makes two independent draws in each iteration, and reduces with __reduce_add_sync.
#include <algorithm>

#include "cuda_pi.hpp"

constexpr int threads = 256;

__device__ unsigned hits_of_draw(std::uint64_t seed, std::uint64_t draw) {
  const uint4 bits = philox(seed, draw);
  return is_hit(bits.x, bits.y) + is_hit(bits.z, bits.w);
}

__global__ void count_kernel(std::uint64_t seed, std::uint64_t first, std::uint64_t end,
                             unsigned long long* hits) {
  const unsigned thread = blockIdx.x * threads + threadIdx.x;
  const std::uint64_t stride = gridDim.x * threads;
  const std::uint64_t end_draw = end / 2;
  unsigned count = 0;
  std::uint64_t draw = (first + 1) / 2 + thread;
  for (; draw + stride < end_draw; draw += 2 * stride) {
    count += hits_of_draw(seed, draw) + hits_of_draw(seed, draw + stride);
  }
  if (draw < end_draw) {
    count += hits_of_draw(seed, draw);
  }

  // The range may contain only half of its first draw and half of its last draw.
  if (thread == 0 && first % 2 == 1) {
    const uint4 bits = philox(seed, first / 2);
    count += is_hit(bits.z, bits.w);
  }
  if (thread == 0 && end % 2 == 1) {
    const uint4 bits = philox(seed, end / 2);
    count += is_hit(bits.x, bits.y);
  }
  count = __reduce_add_sync(0xFFFFFFFF, count);
  if (threadIdx.x % 32 == 0 && count > 0) {
    atomicAdd(hits, count);
  }
}

void count_hits(std::uint64_t seed, std::uint64_t first, std::uint64_t darts,
                unsigned long long* hits) {
  cudaMemsetAsync(hits, 0, sizeof(*hits));
  if (darts > 0) {
    const int blocks = std::min<std::uint64_t>(darts / (8 * threads) + 1, 4096);
    count_kernel<<<blocks, threads>>>(seed, first, first + darts, hits);
  }
}
