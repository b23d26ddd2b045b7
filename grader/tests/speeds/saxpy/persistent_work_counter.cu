// Persistent blocks take 256 elements at a time from an atomic counter.
#include "saxpy.hpp"

__global__ void saxpy_kernel(float a, const float* x, float* y, std::size_t n, unsigned* next) {
  __shared__ unsigned claimed;
  while (true) {
    if (threadIdx.x == 0) {
      claimed = atomicAdd(next, blockDim.x);
    }
    __syncthreads();
    const std::size_t first = claimed;
    __syncthreads();
    if (first >= n) {
      return;
    }
    const std::size_t i = first + threadIdx.x;
    if (i < n) {
      y[i] = a * x[i] + y[i];
    }
  }
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  if (n == 0) {
    return;
  }
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  int blocks_per_sm = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, saxpy_kernel, 256, 0);
  unsigned* next = nullptr;
  cudaMalloc(&next, sizeof(unsigned));
  cudaMemset(next, 0, sizeof(unsigned));
  saxpy_kernel<<<sms * blocks_per_sm, 256>>>(a, x, y, n, next);
  cudaFree(next);
}
