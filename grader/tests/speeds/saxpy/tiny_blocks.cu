// Blocks of 32 threads, with one element for each thread.
#include "saxpy.hpp"

__global__ void saxpy_kernel(float a, const float* x, float* y, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) {
    y[i] = a * x[i] + y[i];
  }
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  if (n > 0) {
    saxpy_kernel<<<(n + 31) / 32, 32>>>(a, x, y, n);
  }
}
