// Three launches each take every third element, to avoid a race that does not exist.
#include "laplacian.hpp"

__global__ void colour_kernel(const double* x, double* y, std::size_t n, double h, int colour) {
  const std::size_t i = 3 * (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) + colour;
  if (i < n) {
    const double left = i == 0 ? 0 : x[i - 1];
    const double right = i == n - 1 ? 0 : x[i + 1];
    y[i] = (left - 2 * x[i] + right) / (h * h);
  }
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  for (int colour = 0; colour < 3; ++colour) {
    colour_kernel<<<n / 768 + 1, 256>>>(x, y, n, h, colour);
  }
}
