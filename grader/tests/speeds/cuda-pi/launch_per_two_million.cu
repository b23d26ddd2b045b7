// One launch for every two million darts, with 16 draws a thread and one atomic a warp.
#include <algorithm>

#include "cuda_pi.hpp"

__global__ void batch_kernel(std::uint64_t seed, std::uint64_t begin, std::uint64_t end,
                             unsigned long long* hits) {
  const std::uint64_t start = begin / 2 + 16ull * (blockIdx.x * blockDim.x + threadIdx.x);
  int mine = 0;
  for (std::uint64_t draw = start; draw < start + 16 && 2 * draw < end; ++draw) {
    const uint4 bits = philox(seed, draw);
    if (2 * draw >= begin && is_hit(bits.x, bits.y)) {
      ++mine;
    }
    if (2 * draw + 1 < end && is_hit(bits.z, bits.w)) {
      ++mine;
    }
  }
  for (int offset = 16; offset >= 1; offset >>= 1) {
    mine += __shfl_xor_sync(0xFFFFFFFF, mine, offset);
  }
  if ((threadIdx.x & 31) == 0) {
    atomicAdd(hits, static_cast<unsigned long long>(mine));
  }
}

void count_hits(std::uint64_t seed, std::uint64_t first, std::uint64_t darts,
                unsigned long long* hits) {
  cudaMemset(hits, 0, sizeof(unsigned long long));
  for (std::uint64_t done = 0; done < darts; done += 2'000'000) {
    const std::uint64_t size = std::min<std::uint64_t>(2'000'000, darts - done);
    batch_kernel<<<(size / 2 + 1) / 2048 + 1, 128>>>(seed, first + done, first + done + size, hits);
  }
}
