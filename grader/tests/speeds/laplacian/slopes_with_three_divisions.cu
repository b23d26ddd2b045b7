// Takes the difference of two slopes, with three double divisions, in blocks of 64.
#include "laplacian.hpp"

__global__ void laplacian_kernel(const double* x, double* y, std::size_t n, double h) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) {
    const double left = i > 0 ? x[i - 1] : 0;
    const double right = i + 1 < n ? x[i + 1] : 0;
    y[i] = ((right - x[i]) / h - (x[i] - left) / h) / h;
  }
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  if (n == 0) {
    return;
  }
  laplacian_kernel<<<(n + 63) / 64, 64>>>(x, y, n, h);
}
