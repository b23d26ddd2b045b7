// Blocks of 16 x 16 whose index runs fastest along y, so neighbouring lanes are 64 bytes apart.
#include "saxpy.hpp"

constexpr int side = 16;
constexpr int threads = side * side;

__global__ void saxpy_kernel(float a, const float* x, float* y, std::size_t n) {
  const int local = threadIdx.x * blockDim.y + threadIdx.y;
  const std::size_t i = std::size_t{blockIdx.x} * threads + local;
  if (i < n) {
    y[i] = a * x[i] + y[i];
  }
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  if (n > 0) {
    saxpy_kernel<<<(n + threads - 1) / threads, dim3(side, side)>>>(a, x, y, n);
  }
}
