// Each call allocates a copy that is padded with zeros.
#include "laplacian.hpp"

__global__ void stencil(const double* padded, double* y, std::size_t n, double scale) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) {
    y[i] = (padded[i] - 2 * padded[i + 1] + padded[i + 2]) * scale;
  }
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  if (n == 0) {
    return;
  }
  double* padded = nullptr;
  cudaMalloc(&padded, (n + 2) * sizeof(double));
  cudaMemset(padded, 0, (n + 2) * sizeof(double));
  cudaMemcpy(padded + 1, x, n * sizeof(double), cudaMemcpyDeviceToDevice);
  stencil<<<(n + 255) / 256, 256>>>(padded, y, n, 1 / (h * h));
  cudaDeviceSynchronize();
  cudaFree(padded);
}
