// Loads eight bytes at a time, and counts into 16 interleaved copies of the shared histogram.
#include <algorithm>

#include "gpu_histogram.hpp"

constexpr int threads = 512;
constexpr int copies = 16;

__global__ void histogram_kernel(const std::uint8_t* bytes, int n, int head, unsigned* counts) {
  __shared__ unsigned own[bins * copies];
  for (int k = threadIdx.x; k < bins * copies; k += threads) {
    own[k] = 0;
  }
  __syncthreads();

  unsigned* column = own + threadIdx.x % copies;
  const uint2* packs = reinterpret_cast<const uint2*>(bytes + head);
  const int pack_count = (n - head) / 8;
  const int thread = blockIdx.x * threads + threadIdx.x;
  for (int i = thread; i < pack_count; i += gridDim.x * threads) {
    const uint2 pack = packs[i];
    for (int shift = 0; shift < 32; shift += 8) {
      atomicAdd(&column[(pack.x >> shift) % bins * copies], 1);
      atomicAdd(&column[(pack.y >> shift) % bins * copies], 1);
    }
  }
  // The bytes before and after the aligned part.
  if (thread < head) {
    atomicAdd(&column[bytes[thread] * copies], 1);
  }
  const int tail = head + 8 * pack_count + thread;
  if (tail < n) {
    atomicAdd(&column[bytes[tail] * copies], 1);
  }
  __syncthreads();

  if (threadIdx.x < bins) {
    unsigned total = 0;
    for (int k = 0; k < copies; ++k) {
      total += own[threadIdx.x * copies + (threadIdx.x + k) % copies];
    }
    atomicAdd(&counts[threadIdx.x], total);
  }
}

void histogram(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  cudaMemsetAsync(counts, 0, bins * sizeof(unsigned));
  const int head = std::min<std::size_t>(n, (8 - reinterpret_cast<std::uintptr_t>(bytes) % 8) % 8);
  const int blocks = std::min<std::size_t>(n / 16384 + 1, 1056);
  histogram_kernel<<<blocks, threads>>>(bytes, static_cast<int>(n), head, counts);
}
