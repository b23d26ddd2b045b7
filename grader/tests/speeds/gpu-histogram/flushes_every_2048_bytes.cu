// Each block counts only 2,048 bytes before it adds its histogram to the global one.
#include "gpu_histogram.hpp"

__global__ void histogram_kernel(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  __shared__ unsigned hist[bins];
  for (int b = threadIdx.x; b < bins; b += blockDim.x) {
    hist[b] = 0;
  }
  __syncthreads();
  const std::size_t start = blockIdx.x * std::size_t{2048};
  for (int k = threadIdx.x; k < 2048 && start + k < n; k += blockDim.x) {
    atomicAdd(hist + bytes[start + k], 1u);
  }
  __syncthreads();
  for (int b = threadIdx.x; b < bins; b += blockDim.x) {
    atomicAdd(counts + b, hist[b]);
  }
}

void histogram(const std::uint8_t* bytes, std::size_t n, unsigned* counts) {
  cudaMemset(counts, 0, bins * sizeof(unsigned));
  if (n > 0) {
    histogram_kernel<<<(n + 2047) / 2048, 128>>>(bytes, n, counts);
  }
}
