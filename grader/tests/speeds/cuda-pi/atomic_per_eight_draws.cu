// Each thread makes eight draws and adds its own count to the total with a global atomic.
#include "cuda_pi.hpp"

#define DRAWS 8

__global__ void pi_kernel(std::uint64_t seed, std::uint64_t first, std::uint64_t end,
                          unsigned long long* hits) {
  std::uint64_t thread = (std::uint64_t)blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long count = 0;
  for (int j = 0; j < DRAWS; j++) {
    std::uint64_t k = first / 2 + thread * DRAWS + j;
    if (2 * k >= end) {
      break;
    }
    uint4 bits = philox(seed, k);
    count += 2 * k >= first && is_hit(bits.x, bits.y);
    count += 2 * k + 1 < end && is_hit(bits.z, bits.w);
  }
  if (count != 0) {
    atomicAdd(hits, count);
  }
}

void count_hits(std::uint64_t seed, std::uint64_t first, std::uint64_t darts,
                unsigned long long* hits) {
  cudaMemset(hits, 0, 8);
  if (darts > 0) {
    pi_kernel<<<(darts / 2 + 1) / (DRAWS * 256) + 1, 256>>>(seed, first, first + darts, hits);
  }
}
