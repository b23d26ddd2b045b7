// Each draw is an atomic on one of 4,096 counters in global memory, which a last kernel adds.
#include <algorithm>
#include <cstdint>

#include "cuda_pi.hpp"

constexpr int counters = 4096;

// The hits among those of the draw's two darts that are in the range.
__device__ unsigned hits_of(std::uint64_t seed, std::uint64_t draw, std::uint64_t first,
                            std::uint64_t end) {
  const uint4 bits = philox(seed, draw);
  return (2 * draw >= first && 2 * draw < end && is_hit(bits.x, bits.y)) +
         (2 * draw + 1 < end && is_hit(bits.z, bits.w));
}

__global__ void count_kernel(std::uint64_t seed, std::uint64_t first, std::uint64_t end,
                             unsigned long long* hits) {
  const std::uint64_t stride = std::uint64_t{gridDim.x} * blockDim.x;
  const std::uint64_t thread = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  for (std::uint64_t draw = first / 2 + thread; 2 * draw < end; draw += stride) {
    atomicAdd(&hits[draw % counters], hits_of(seed, draw, first, end));
  }
}

__global__ void total_kernel(const unsigned long long* counts, unsigned long long* hits) {
  atomicAdd(hits, counts[blockIdx.x * blockDim.x + threadIdx.x]);
}

void count_hits(std::uint64_t seed, std::uint64_t first, std::uint64_t darts,
                unsigned long long* hits) {
  cudaMemsetAsync(hits, 0, sizeof(*hits));
  if (darts == 0) {
    return;
  }
  const std::uint64_t end = first + darts;
  unsigned long long* counts = nullptr;
  cudaMallocAsync(&counts, counters * sizeof(*counts), 0);
  cudaMemsetAsync(counts, 0, counters * sizeof(*counts));
  count_kernel<<<std::min<std::uint64_t>(darts / 512 + 1, 2048), 256>>>(seed, first, end, counts);
  total_kernel<<<counters / 256, 256>>>(counts, hits);
  cudaFreeAsync(counts, 0);
}
