// Each thread slides a window along 64 consecutive elements, as a CPU thread would.
#include "laplacian.hpp"

constexpr int run = 64;

__global__ void laplacian_kernel(const double* x, double* y, std::size_t n, double h) {
  const std::size_t first = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) * run;
  if (first >= n) {
    return;
  }
  const double scale = 1 / (h * h);
  double left = first > 0 ? x[first - 1] : 0;
  double own = x[first];
  for (std::size_t i = first; i < first + run && i < n; ++i) {
    const double right = i + 1 < n ? x[i + 1] : 0;
    y[i] = (left - 2 * own + right) * scale;
    left = own;
    own = right;
  }
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  if (n == 0) {
    return;
  }
  laplacian_kernel<<<n / (128 * run) + 1, 128>>>(x, y, n, h);
}
