// The index is threadIdx.x * gridDim.x + blockIdx.x, so each lane touches a different sector.
#include "saxpy.hpp"

constexpr int threads = 256;

__global__ void saxpy_kernel(float a, const float* x, float* y, std::size_t n) {
  const std::size_t i = std::size_t{threadIdx.x} * gridDim.x + blockIdx.x;
  if (i < n) {
    y[i] = a * x[i] + y[i];
  }
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  saxpy_kernel<<<n / threads + 1, threads>>>(a, x, y, n);
}
