// Each thread reads 16 consecutive bytes, and adds each run of equal bytes with one atomic.
#include <algorithm>

#include "gpu_histogram.hpp"

constexpr int threads = bins;
constexpr int batch = 16;
constexpr int tile = threads * batch;

__global__ void histogram_kernel(const std::uint8_t* __restrict__ bytes, int n, unsigned* counts) {
  __shared__ unsigned own[bins];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int first = blockIdx.x * tile + threadIdx.x * batch; first < n; first += gridDim.x * tile) {
    int previous = bytes[first];
    unsigned length = 1;
    for (int k = 1; k < batch && first + k < n; ++k) {
      const int value = bytes[first + k];
      if (value != previous) {
        atomicAdd(&own[previous], length);
        previous = value;
        length = 0;
      }
      ++length;
    }
    atomicAdd(&own[previous], length);
  }
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

void histogram(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  cudaMemsetAsync(counts, 0, bins * sizeof(unsigned));
  const int blocks = std::min<std::size_t>(n / (2 * tile) + 1, 2048);
  histogram_kernel<<<blocks, threads>>>(bytes, static_cast<int>(n), counts);
}
