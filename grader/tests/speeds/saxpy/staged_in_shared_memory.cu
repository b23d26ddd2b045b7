// Copies x and y to shared memory first, although no element is used twice.
#include "saxpy.hpp"

constexpr int threads = 128;

__global__ void saxpy_kernel(float a, const float* x, float* y, std::size_t n) {
  __shared__ float x_tile[threads];
  __shared__ float y_tile[threads];
  const std::size_t i = std::size_t{blockIdx.x} * threads + threadIdx.x;
  if (i < n) {
    x_tile[threadIdx.x] = x[i];
    y_tile[threadIdx.x] = y[i];
  }
  __syncthreads();
  if (i < n) {
    y[i] = a * x_tile[threadIdx.x] + y_tile[threadIdx.x];
  }
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  if (n > 0) {
    saxpy_kernel<<<(n + threads - 1) / threads, threads>>>(a, x, y, n);
  }
}
