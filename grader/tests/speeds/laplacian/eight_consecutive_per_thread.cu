// Each thread computes eight consecutive results, and reloads all three inputs for each one.
#include "laplacian.hpp"

constexpr int threads = 256;
constexpr int per_thread = 8;

__global__ void laplacian_kernel(const double* x, double* y, std::size_t n, double h) {
  const std::size_t first = (std::size_t{blockIdx.x} * threads + threadIdx.x) * per_thread;
  for (std::size_t i = first; i < first + per_thread && i < n; ++i) {
    const double left = i > 0 ? x[i - 1] : 0;
    const double right = i + 1 < n ? x[i + 1] : 0;
    y[i] = (left - 2 * x[i] + right) / (h * h);
  }
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  laplacian_kernel<<<n / (threads * per_thread) + 1, threads>>>(x, y, n, h);
}
