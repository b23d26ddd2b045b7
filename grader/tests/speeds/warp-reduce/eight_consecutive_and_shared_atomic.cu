// Each thread adds eight consecutive elements, and the warps combine with a shared-memory atomic.
#include "warp_reduce.hpp"

constexpr int threads = 256;
constexpr int per_thread = 8;

__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_down_sync(0xFFFFFFFF, value, distance);
  }
  return value;
}

__global__ void sum_kernel(const float* values, std::size_t n, float* total) {
  __shared__ float block_sum;
  if (threadIdx.x == 0) {
    block_sum = 0;
  }
  __syncthreads();

  const std::size_t first = (std::size_t{blockIdx.x} * threads + threadIdx.x) * per_thread;
  float sum = 0;
  for (int k = 0; k < per_thread; ++k) {
    if (first + k < n) {
      sum += values[first + k];
    }
  }
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) {
    atomicAdd(&block_sum, sum);
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    atomicAdd(total, block_sum);
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  cudaMemsetAsync(total, 0, sizeof(float));
  sum_kernel<<<n / (threads * per_thread) + 1, threads>>>(values, n, total);
}
