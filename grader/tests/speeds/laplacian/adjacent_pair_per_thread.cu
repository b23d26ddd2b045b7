// Each thread computes two adjacent results from four loads.
#include "laplacian.hpp"

constexpr int threads = 256;

__global__ void laplacian_kernel(const double* __restrict__ x, double* __restrict__ y, int n,
                                 double scale) {
  const int i = 2 * (blockIdx.x * threads + threadIdx.x);
  if (i >= n) {
    return;
  }
  const double left = i > 0 ? x[i - 1] : 0;
  const double first = x[i];
  const double second = i + 1 < n ? x[i + 1] : 0;
  const double right = i + 2 < n ? x[i + 2] : 0;
  y[i] = (left - 2 * first + second) * scale;
  if (i + 1 < n) {
    y[i + 1] = (first - 2 * second + right) * scale;
  }
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  if (n > 0) {
    const std::size_t pairs = (n + 1) / 2;
    laplacian_kernel<<<(pairs + threads - 1) / threads, threads>>>(x, y, static_cast<int>(n),
                                                                   1 / (h * h));
  }
}
