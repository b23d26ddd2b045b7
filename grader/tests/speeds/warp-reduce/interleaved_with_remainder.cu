// A shared-memory tree whose active threads are chosen by a remainder, so warps diverge.
#include "warp_reduce.hpp"

__global__ void sum_kernel(const float* values, std::size_t n, float* total) {
  __shared__ float sums[512];
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  sums[threadIdx.x] = i < n ? values[i] : 0;
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    if (threadIdx.x % (2 * step) == 0) {
      sums[threadIdx.x] += sums[threadIdx.x + step];
    }
    __syncthreads();
  }
  if (threadIdx.x == 0) {
    atomicAdd(total, sums[0]);
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  cudaMemsetAsync(total, 0, sizeof(float));
  if (n == 0) {
    return;
  }
  sum_kernel<<<(n + 511) / 512, 512>>>(values, n, total);
}
