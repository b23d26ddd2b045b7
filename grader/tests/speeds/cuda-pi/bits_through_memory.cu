// Writes batches of random bits to an allocated array, and counts them in a second kernel.
#include <algorithm>
#include <cstdint>

#include "cuda_pi.hpp"

__device__ unsigned warp_sum(unsigned value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(0xFFFFFFFF, value, distance);
  }
  return value;
}

__global__ void draw_kernel(std::uint64_t seed, std::uint64_t start, std::size_t n, uint4* bits) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) {
    bits[i] = philox(seed, start + i);
  }
}

__global__ void count_kernel(const uint4* bits, std::uint64_t start, std::size_t n,
                             std::uint64_t first, std::uint64_t end, unsigned long long* hits) {
  unsigned count = 0;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    const uint4 four = bits[i];
    const std::uint64_t dart = 2 * (start + i);
    count += dart >= first && is_hit(four.x, four.y);
    count += dart + 1 < end && is_hit(four.z, four.w);
  }
  count = warp_sum(count);
  if (threadIdx.x % 32 == 0) {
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
  const std::uint64_t end_draw = (end + 1) / 2;
  const std::uint64_t batch = std::min<std::uint64_t>(end_draw - first / 2, 1 << 24);
  uint4* bits = nullptr;
  cudaMalloc(&bits, batch * sizeof(uint4));
  for (std::uint64_t start = first / 2; start < end_draw; start += batch) {
    const std::size_t n = std::min(batch, end_draw - start);
    draw_kernel<<<(n + 255) / 256, 256>>>(seed, start, n, bits);
    count_kernel<<<(n + 8191) / 8192, 256>>>(bits, start, n, first, end, hits);
  }
  cudaFree(bits);
}
