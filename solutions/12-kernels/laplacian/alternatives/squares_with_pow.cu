// On a GPU, pow(h, 2.0) may differ from h * h in the last place.
#include <cmath>

#include "laplacian.hpp"

__global__ void laplacian_kernel(const double* x, double* y, std::size_t n, double h) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) {
    const double left = i > 0 ? x[i - 1] : 0;
    const double right = i + 1 < n ? x[i + 1] : 0;
    y[i] = (left - 2 * x[i] + right) / pow(h, 2.0);
  }
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  if (n > 0) {
    laplacian_kernel<<<(n + 255) / 256, 256>>>(x, y, n, h);
  }
}
