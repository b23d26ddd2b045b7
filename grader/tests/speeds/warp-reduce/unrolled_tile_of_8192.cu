// Each block sums a tile of 8,192 values with 16 unrolled loads a thread, and makes one atomic.
#include "warp_reduce.hpp"

__device__ float butterfly(float v) {
  for (int d = 1; d < 32; d <<= 1) {
    v += __shfl_xor_sync(0xFFFFFFFF, v, d);
  }
  return v;
}

__global__ void tile_sum(const float* __restrict__ values, unsigned n, float* total) {
  __shared__ float warp_sums[16];
  const unsigned base = blockIdx.x * 8192 + threadIdx.x;
  float sum = 0;
#pragma unroll
  for (unsigned k = 0; k < 16; ++k) {
    sum += base + 512 * k < n ? values[base + 512 * k] : 0.0f;
  }
  sum = butterfly(sum);
  if (threadIdx.x % 32 == 0) {
    warp_sums[threadIdx.x / 32] = sum;
  }
  __syncthreads();
  if (threadIdx.x < 32) {
    sum = butterfly(threadIdx.x < 16 ? warp_sums[threadIdx.x] : 0.0f);
    if (threadIdx.x == 0) {
      atomicAdd(total, sum);
    }
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  cudaMemsetAsync(total, 0, sizeof(float));
  if (n > 0) {
    tile_sum<<<(n + 8191) / 8192, 512>>>(values, n, total);
  }
}
