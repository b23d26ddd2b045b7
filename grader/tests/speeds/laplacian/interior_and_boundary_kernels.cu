// One kernel computes the interior with no boundary checks, and a second computes the two ends.
#include "laplacian.hpp"

constexpr int threads = 512;

__global__ void interior_kernel(const double* x, double* y, std::size_t n, double scale) {
  const std::size_t i = std::size_t{blockIdx.x} * threads + threadIdx.x + 1;
  if (i + 1 < n) {
    y[i] = (x[i - 1] - 2 * x[i] + x[i + 1]) * scale;
  }
}

__global__ void boundary_kernel(const double* x, double* y, std::size_t n, double scale) {
  if (n == 1) {
    y[0] = -2 * x[0] * scale;
    return;
  }
  y[0] = (x[1] - 2 * x[0]) * scale;
  y[n - 1] = (x[n - 2] - 2 * x[n - 1]) * scale;
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  if (n == 0) {
    return;
  }
  const double scale = 1 / (h * h);
  interior_kernel<<<(n + threads - 1) / threads, threads>>>(x, y, n, scale);
  boundary_kernel<<<1, 1>>>(x, y, n, scale);
}
