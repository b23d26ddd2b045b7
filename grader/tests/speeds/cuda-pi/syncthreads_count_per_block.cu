// One draw for each thread, with __syncthreads_count and one atomic for each block of 512.
#include "cuda_pi.hpp"

constexpr int threads = 512;

__global__ void count_kernel(std::uint64_t seed, std::uint64_t first, std::uint64_t end,
                             unsigned long long* hits) {
  const std::uint64_t draw = first / 2 + std::uint64_t{blockIdx.x} * threads + threadIdx.x;
  const uint4 bits = philox(seed, draw);
  const bool even_hits = 2 * draw >= first && 2 * draw < end && is_hit(bits.x, bits.y);
  const bool odd_hits = 2 * draw + 1 < end && is_hit(bits.z, bits.w);
  unsigned count = __syncthreads_count(even_hits);
  count += __syncthreads_count(odd_hits);
  if (threadIdx.x == 0) {
    atomicAdd(hits, count);
  }
}

void count_hits(std::uint64_t seed, std::uint64_t first, std::uint64_t darts,
                unsigned long long* hits) {
  cudaMemset(hits, 0, sizeof(*hits));
  if (darts > 0) {
    const std::uint64_t draws = (first + darts + 1) / 2 - first / 2;
    count_kernel<<<(draws + threads - 1) / threads, threads>>>(seed, first, first + darts, hits);
  }
}
