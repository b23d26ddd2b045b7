// Each thread loads two elements, a shared-memory tree follows, and the last warp uses shuffles.
#include "warp_reduce.hpp"

constexpr int threads = 256;

__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_down_sync(0xFFFFFFFF, value, distance);
  }
  return value;
}

__global__ void sum_kernel(const float* values, std::size_t n, float* total) {
  __shared__ float sums[threads];
  const int t = threadIdx.x;
  const std::size_t i = std::size_t{blockIdx.x} * 2 * threads + t;
  sums[t] = (i < n ? values[i] : 0) + (i + threads < n ? values[i + threads] : 0);
  __syncthreads();
  for (int half = threads / 2; half >= 32; half /= 2) {
    if (t < half) {
      sums[t] += sums[t + half];
    }
    __syncthreads();
  }
  if (t < 32) {
    const float sum = warp_sum(sums[t]);
    if (t == 0) {
      atomicAdd(total, sum);
    }
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  cudaMemset(total, 0, sizeof(float));
  if (n > 0) {
    sum_kernel<<<(n + 2 * threads - 1) / (2 * threads), threads>>>(values, n, total);
  }
}
