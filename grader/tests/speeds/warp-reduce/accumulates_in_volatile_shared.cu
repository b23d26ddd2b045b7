// 200 blocks keep each thread's sum in volatile shared memory, and end with a tree.
#include <algorithm>

#include "warp_reduce.hpp"

__global__ void sum_kernel(const float* values, std::size_t n, float* total) {
  __shared__ volatile float cache[256];
  const int tid = threadIdx.x;
  cache[tid] = 0;
  for (std::size_t i = blockIdx.x * 256 + tid; i < n; i += gridDim.x * 256) {
    cache[tid] = cache[tid] + values[i];
  }
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (tid < half) {
      cache[tid] = cache[tid] + cache[tid + half];
    }
  }
  if (tid == 0) {
    const float sum = cache[0];
    atomicAdd(total, sum);
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  cudaMemset(total, 0, sizeof(float));
  sum_kernel<<<std::min<std::size_t>(200, n / 256 + 1), 256>>>(values, n, total);
}
