// Counts the hits with two ballots after every draw, in 256 blocks of 256 threads.
#include <algorithm>

#include "cuda_pi.hpp"

constexpr int threads = 256;

__global__ void count_kernel(std::uint64_t seed, std::uint64_t first, std::uint64_t end,
                             unsigned long long* hits) {
  unsigned long long count = 0;
  for (std::uint64_t base = first / 2 + blockIdx.x * threads; 2 * base < end;
       base += gridDim.x * threads) {
    const std::uint64_t draw = base + threadIdx.x;
    const uint4 bits = philox(seed, draw);
    const bool even_hits = 2 * draw >= first && 2 * draw < end && is_hit(bits.x, bits.y);
    const bool odd_hits = 2 * draw + 1 < end && is_hit(bits.z, bits.w);
    count += __popc(__ballot_sync(0xFFFFFFFF, even_hits));
    count += __popc(__ballot_sync(0xFFFFFFFF, odd_hits));
  }
  if (threadIdx.x % 32 == 0 && count > 0) {
    atomicAdd(hits, count);
  }
}

void count_hits(std::uint64_t seed, std::uint64_t first, std::uint64_t darts,
                unsigned long long* hits) {
  cudaMemset(hits, 0, sizeof(*hits));
  if (darts > 0) {
    const int blocks = std::min<std::uint64_t>(darts / threads + 1, 256);
    count_kernel<<<blocks, threads>>>(seed, first, first + darts, hits);
  }
}
