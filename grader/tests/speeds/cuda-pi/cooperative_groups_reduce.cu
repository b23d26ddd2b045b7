// A grid from the occupancy API, range checks on every dart, and cg::reduce.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cstdint>

#include "cuda_pi.hpp"

namespace cg = cooperative_groups;

// The hits among those of the draw's two darts that are in the range.
__device__ unsigned hits_of(std::uint64_t seed, std::uint64_t draw, std::uint64_t first,
                            std::uint64_t end) {
  const uint4 bits = philox(seed, draw);
  return (2 * draw >= first && 2 * draw < end && is_hit(bits.x, bits.y)) +
         (2 * draw + 1 < end && is_hit(bits.z, bits.w));
}

__global__ void count_kernel(std::uint64_t seed, std::uint64_t first, std::uint64_t end,
                             unsigned long long* hits) {
  unsigned long long count = 0;
  const std::uint64_t stride = std::uint64_t{gridDim.x} * blockDim.x;
  const std::uint64_t thread = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  for (std::uint64_t draw = first / 2 + thread; 2 * draw < end; draw += stride) {
    count += hits_of(seed, draw, first, end);
  }
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  count = cg::reduce(warp, count, cg::plus<unsigned long long>());
  if (warp.thread_rank() == 0) {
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
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  int blocks_per_sm = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, count_kernel, 256, 0);
  count_kernel<<<sms * blocks_per_sm, 256>>>(seed, first, end, hits);
}
