// Updates each element with an atomicAdd, although no two threads share one.
#include "saxpy.hpp"

__global__ void saxpy_kernel(float a, const float* x, float* y, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) {
    atomicAdd(&y[i], a * x[i]);
  }
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  if (n == 0) {
    return;
  }
  saxpy_kernel<<<(n + 511) / 512, 512>>>(a, x, y, n);
}
