// A grid-stride loop in four blocks of 1,024 threads.
#include "laplacian.hpp"

__global__ void laplacian_kernel(const double* x, double* y, std::size_t n, double h) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    const double left = i > 0 ? x[i - 1] : 0;
    const double right = i + 1 < n ? x[i + 1] : 0;
    y[i] = (left - 2 * x[i] + right) / (h * h);
  }
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  if (n == 0) {
    return;
  }
  laplacian_kernel<<<4, 1024>>>(x, y, n, h);
}
