// Blocks of 1,024 threads load eight bytes at a time. Block 0 counts the unaligned ends.
#include <algorithm>

#include "gpu_histogram.hpp"

__device__ void count_word(unsigned* local, unsigned word) {
  for (int shift = 0; shift < 32; shift += 8) {
    atomicAdd(&local[(word >> shift) & 255], 1);
  }
}

__global__ void count_kernel(const std::uint8_t* bytes, int n, int head, unsigned* counts) {
  __shared__ unsigned local[bins];
  const int t = threadIdx.x;
  if (t < bins) {
    local[t] = 0;
  }
  __syncthreads();
  const int pairs = (n - head) / 8;
  const uint2* body = reinterpret_cast<const uint2*>(bytes + head);
  for (int i = blockIdx.x * 1024 + t; i < pairs; i += gridDim.x * 1024) {
    const uint2 pair = body[i];
    count_word(local, pair.x);
    count_word(local, pair.y);
  }
  if (blockIdx.x == 0) {
    if (t < head) {
      atomicAdd(&local[bytes[t]], 1);
    }
    if (head + 8 * pairs + t < n) {
      atomicAdd(&local[bytes[head + 8 * pairs + t]], 1);
    }
  }
  __syncthreads();
  if (t < bins) {
    atomicAdd(&counts[t], local[t]);
  }
}

void histogram(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  cudaMemsetAsync(counts, 0, bins * sizeof(unsigned));
  const int head = std::min<std::size_t>(n, (8 - reinterpret_cast<std::uintptr_t>(bytes) % 8) % 8);
  count_kernel<<<std::min<std::size_t>(n / 16384 + 1, 528), 1024>>>(bytes, n, head, counts);
}
