// The block adds up its hits in shared memory after every draw, with ten barriers.
#include <algorithm>
#include <cstdint>

#include "cuda_pi.hpp"

constexpr int threads = 256;

// The hits among those of the draw's two darts that are in the range.
__device__ unsigned hits_of(std::uint64_t seed, std::uint64_t draw, std::uint64_t first,
                            std::uint64_t end) {
  const uint4 bits = philox(seed, draw);
  return (2 * draw >= first && 2 * draw < end && is_hit(bits.x, bits.y)) +
         (2 * draw + 1 < end && is_hit(bits.z, bits.w));
}

// Every thread of the block calls this, and gets the sum.
__device__ unsigned block_sum(unsigned value) {
  __shared__ unsigned sums[threads];
  sums[threadIdx.x] = value;
  __syncthreads();
  for (int half = threads / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) {
      sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    __syncthreads();
  }
  const unsigned total = sums[0];
  __syncthreads();
  return total;
}

__global__ void count_kernel(std::uint64_t seed, std::uint64_t first, std::uint64_t end,
                             unsigned long long* hits) {
  unsigned long long count = 0;
  for (std::uint64_t base = first / 2 + blockIdx.x * threads; 2 * base < end;
       base += gridDim.x * threads) {
    count += block_sum(hits_of(seed, base + threadIdx.x, first, end));
  }
  if (threadIdx.x == 0) {
    atomicAdd(hits, count);
  }
}

void count_hits(std::uint64_t seed, std::uint64_t first, std::uint64_t darts,
                unsigned long long* hits) {
  cudaMemsetAsync(hits, 0, sizeof(*hits));
  if (darts == 0) {
    return;
  }
  const std::uint64_t end = first + darts;
  count_kernel<<<std::min<std::uint64_t>(darts / 512 + 1, 4096), threads>>>(seed, first, end, hits);
}
