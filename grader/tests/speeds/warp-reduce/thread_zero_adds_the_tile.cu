// A block loads 1,024 elements into shared memory, and thread 0 adds them serially.
#include "warp_reduce.hpp"

constexpr int threads = 1024;

__global__ void sum_kernel(const float* values, std::size_t n, float* total) {
  __shared__ float tile[threads];
  const std::size_t i = std::size_t{blockIdx.x} * threads + threadIdx.x;
  tile[threadIdx.x] = i < n ? values[i] : 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    float sum = 0;
    for (int k = 0; k < threads; ++k) {
      sum += tile[k];
    }
    atomicAdd(total, sum);
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  cudaMemset(total, 0, sizeof(float));
  if (n > 0) {
    sum_kernel<<<(n + threads - 1) / threads, threads>>>(values, n, total);
  }
}
