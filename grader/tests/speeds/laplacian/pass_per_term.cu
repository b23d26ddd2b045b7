// Clears y, and adds each of the three terms in a pass of its own.
#include "laplacian.hpp"

__global__ void add_term(const double* x, double* y, std::size_t n, double weight) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) {
    y[i] += weight * x[i];
  }
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  if (n == 0) {
    return;
  }
  const double scale = 1 / (h * h);
  const std::size_t blocks = (n + 255) / 256;
  cudaMemsetAsync(y, 0, n * sizeof(double));
  add_term<<<blocks, 256>>>(x, y + 1, n - 1, scale);
  add_term<<<blocks, 256>>>(x, y, n, -2 * scale);
  add_term<<<blocks, 256>>>(x + 1, y, n - 1, scale);
}
