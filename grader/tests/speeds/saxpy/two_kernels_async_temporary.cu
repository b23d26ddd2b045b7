// Scales into a temporary from cudaMallocAsync, and adds in a second kernel.
#include "saxpy.hpp"

__global__ void scale(float a, const float* x, float* scaled, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) {
    scaled[i] = a * x[i];
  }
}

__global__ void add(const float* scaled, float* y, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) {
    y[i] += scaled[i];
  }
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  if (n == 0) {
    return;
  }
  float* scaled = nullptr;
  cudaMallocAsync(&scaled, n * sizeof(float), 0);
  scale<<<(n + 255) / 256, 256>>>(a, x, scaled, n);
  add<<<(n + 255) / 256, 256>>>(scaled, y, n);
  cudaFreeAsync(scaled, 0);
}
