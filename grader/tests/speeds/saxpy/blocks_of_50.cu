// Blocks of 50 threads, so the second warp is partly idle and most accesses are misaligned.
#include "saxpy.hpp"

__global__ void saxpy_kernel(float a, const float* x, float* y, std::size_t n) {
  std::size_t index = blockIdx.x * 50ull + threadIdx.x;
  if (index >= n) {
    return;
  }
  y[index] += a * x[index];
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  saxpy_kernel<<<n / 50 + 1, 50>>>(a, x, y, n);
}
