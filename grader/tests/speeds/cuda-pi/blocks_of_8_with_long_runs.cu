// Blocks of 8 threads, where each thread makes 512 consecutive draws and one atomic addition.
#include "cuda_pi.hpp"

constexpr int threads = 8;
constexpr int draws_per_thread = 512;

__global__ void count_kernel(std::uint64_t seed, std::uint64_t first, std::uint64_t end,
                             unsigned long long* hits) {
  const std::uint64_t thread = std::uint64_t{blockIdx.x} * threads + threadIdx.x;
  const std::uint64_t start = first / 2 + thread * draws_per_thread;
  unsigned count = 0;
  for (std::uint64_t draw = start; draw < start + draws_per_thread && 2 * draw < end; ++draw) {
    const uint4 bits = philox(seed, draw);
    if (2 * draw >= first && is_hit(bits.x, bits.y)) {
      ++count;
    }
    if (2 * draw + 1 < end && is_hit(bits.z, bits.w)) {
      ++count;
    }
  }
  if (count > 0) {
    atomicAdd(hits, count);
  }
}

void count_hits(std::uint64_t seed, std::uint64_t first, std::uint64_t darts,
                unsigned long long* hits) {
  cudaMemset(hits, 0, sizeof(*hits));
  if (darts > 0) {
    const std::uint64_t blocks = (darts / 2 + 1) / (threads * draws_per_thread) + 1;
    count_kernel<<<blocks, threads>>>(seed, first, first + darts, hits);
  }
}
