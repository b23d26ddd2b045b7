// Each of 200 blocks of 512 threads loops over one contiguous range of the arrays.
#include "saxpy.hpp"

constexpr int blocks = 200;
constexpr int threads = 512;

__global__ void saxpy_kernel(float a, const float* x, float* y, std::size_t n) {
  const std::size_t begin = n * blockIdx.x / blocks;
  const std::size_t end = n * (blockIdx.x + 1) / blocks;
  for (std::size_t i = begin + threadIdx.x; i < end; i += blockDim.x) {
    y[i] = a * x[i] + y[i];
  }
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  saxpy_kernel<<<blocks, threads>>>(a, x, y, n);
}
