// One element for each thread, in the largest blocks that there are.
#include "saxpy.hpp"

__global__ void saxpy_kernel(float a, const float* x, float* y, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) {
    y[i] = a * x[i] + y[i];
  }
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  if (n == 0) {
    return;
  }
  saxpy_kernel<<<(n + 1023) / 1024, 1024>>>(a, x, y, n);
}
