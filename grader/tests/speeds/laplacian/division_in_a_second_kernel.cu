// One kernel stores the second differences, and another divides them by h squared.
#include "laplacian.hpp"

constexpr int threads = 256;

__global__ void difference_kernel(const double* x, double* y, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * threads + threadIdx.x;
  if (i < n) {
    const double left = i > 0 ? x[i - 1] : 0;
    const double right = i + 1 < n ? x[i + 1] : 0;
    y[i] = left - 2 * x[i] + right;
  }
}

__global__ void divide_kernel(double* y, std::size_t n, double divisor) {
  const std::size_t i = std::size_t{blockIdx.x} * threads + threadIdx.x;
  if (i < n) {
    y[i] /= divisor;
  }
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  if (n == 0) {
    return;
  }
  const std::size_t blocks = (n + threads - 1) / threads;
  difference_kernel<<<blocks, threads>>>(x, y, n);
  divide_kernel<<<blocks, threads>>>(y, n, h * h);
}
