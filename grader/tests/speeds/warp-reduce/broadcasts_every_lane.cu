// One element a thread. Each warp adds its values with 32 broadcasts instead of a tree.
#include "warp_reduce.hpp"

__global__ void sum_kernel(const float* values, std::size_t n, float* total) {
  __shared__ float per_warp[32];
  std::size_t i = (std::size_t)blockIdx.x * blockDim.x + threadIdx.x;
  float mine = i < n ? values[i] : 0;
  float sum = 0;
  for (int lane = 0; lane < warpSize; lane++) {
    sum += __shfl_sync(0xFFFFFFFF, mine, lane);
  }
  if (threadIdx.x % warpSize == 0) {
    per_warp[threadIdx.x / warpSize] = sum;
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int w = 1; w < blockDim.x / warpSize; w++) {
      sum += per_warp[w];
    }
    atomicAdd(total, sum);
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  cudaMemset(total, 0, sizeof(float));
  if (n > 0) {
    sum_kernel<<<(n + 1023) / 1024, 1024>>>(values, n, total);
  }
}
