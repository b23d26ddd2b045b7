// Copies the blocks' counts to the host after each 2 million darts, and adds them there.
#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "cuda_pi.hpp"

constexpr int threads = 256;
constexpr int blocks = 256;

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
                             unsigned* counts) {
  unsigned count = 0;
  const std::uint64_t stride = std::uint64_t{gridDim.x} * blockDim.x;
  const std::uint64_t thread = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  for (std::uint64_t draw = first / 2 + thread; 2 * draw < end; draw += stride) {
    count += hits_of(seed, draw, first, end);
  }
  count = block_sum(count);
  if (threadIdx.x == 0) {
    counts[blockIdx.x] = count;
  }
}

void count_hits(std::uint64_t seed, std::uint64_t first, std::uint64_t darts,
                unsigned long long* hits) {
  constexpr std::uint64_t batch = 1 << 21;
  unsigned* counts = nullptr;
  cudaMalloc(&counts, blocks * sizeof(unsigned));
  std::vector<unsigned> on_host(blocks);
  unsigned long long total = 0;
  for (std::uint64_t done = 0; done < darts; done += batch) {
    count_kernel<<<blocks, threads>>>(seed, first + done, first + std::min(darts, done + batch),
                                      counts);
    cudaMemcpy(on_host.data(), counts, blocks * sizeof(unsigned), cudaMemcpyDeviceToHost);
    total = std::accumulate(on_host.begin(), on_host.end(), total);
  }
  cudaMemcpy(hits, &total, sizeof(total), cudaMemcpyHostToDevice);
  cudaFree(counts);
}
