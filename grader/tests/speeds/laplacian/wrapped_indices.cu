// Wraps the neighbours' indices with 64-bit remainders, and masks the ends.
#include "laplacian.hpp"

__global__ void laplacian_kernel(const double* x, double* y, std::size_t n, double h) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    const std::size_t before = (i + n - 1) % n;
    const std::size_t after = (i + 1) % n;
    y[i] = (x[before] * (before < i) - 2 * x[i] + x[after] * (after > i)) / h / h;
  }
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  if (n == 0) {
    return;
  }
  laplacian_kernel<<<512, 128>>>(x, y, n, h);
}
