// Stores the slopes in managed memory, which the GPU first touches in the call.
#include "laplacian.hpp"

__global__ void slope_kernel(const double* x, double* slopes, std::size_t n, double h) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i <= n) {
    slopes[i] = ((i < n ? x[i] : 0) - (i > 0 ? x[i - 1] : 0)) / h;
  }
}

__global__ void change_kernel(const double* slopes, double* y, std::size_t n, double h) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) {
    y[i] = (slopes[i + 1] - slopes[i]) / h;
  }
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  if (n == 0) {
    return;
  }
  double* slopes = nullptr;
  cudaMallocManaged(&slopes, (n + 1) * sizeof(double));
  slope_kernel<<<n / 256 + 1, 256>>>(x, slopes, n, h);
  change_kernel<<<n / 256 + 1, 256>>>(slopes, y, n, h);
  cudaDeviceSynchronize();
  cudaFree(slopes);
}
