// A shared histogram for each warp, and loads of 16 bytes.
#include <cstdint>

#include "gpu_histogram.hpp"

__global__ void histogram_kernel(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  __shared__ unsigned own[8][bins];
  for (auto& row : own) {
    row[threadIdx.x] = 0;
  }
  __syncthreads();
  unsigned* mine = own[threadIdx.x / 32];
  const std::size_t gap = -reinterpret_cast<std::uintptr_t>(bytes) % 16;
  const std::size_t head = gap < n ? gap : n;
  const std::size_t packs = (n - head) / 16;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < packs; i += stride) {
    const uint4 pack = __ldg(reinterpret_cast<const uint4*>(bytes + head) + i);
    const unsigned words[] = {pack.x, pack.y, pack.z, pack.w};
    for (int k = 0; k < 16; ++k) {
      atomicAdd(&mine[words[k / 4] >> (k % 4 * 8) & 255], 1);
    }
  }
  if (blockIdx.x == 0 && threadIdx.x < n - 16 * packs) {
    atomicAdd(&mine[bytes[threadIdx.x < head ? threadIdx.x : threadIdx.x + 16 * packs]], 1);
  }
  __syncthreads();
  unsigned total = 0;
  for (const auto& row : own) {
    total += row[threadIdx.x];
  }
  atomicAdd(&counts[threadIdx.x], total);
}

void histogram(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  cudaMemsetAsync(counts, 0, bins * sizeof(unsigned));
  if (n == 0) {
    return;
  }
  histogram_kernel<<<n / 131072 + 1, bins>>>(bytes, n, counts);
}
