// Each thread computes two results a block's width apart, with 32-bit indices.
#include "laplacian.hpp"

__device__ double at(const double* __restrict__ x, int i, int n) {
  return i >= 0 && i < n ? x[i] : 0.0;
}

__global__ void stencil(const double* __restrict__ x, double* __restrict__ y, int n, double scale) {
  const int i = blockIdx.x * 512 + threadIdx.x;
  const int j = i + 256;
  const double first = at(x, i - 1, n) - 2 * at(x, i, n) + at(x, i + 1, n);
  const double second = at(x, j - 1, n) - 2 * at(x, j, n) + at(x, j + 1, n);
  if (i < n) {
    y[i] = first * scale;
  }
  if (j < n) {
    y[j] = second * scale;
  }
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  if (n != 0) {
    stencil<<<(n + 511) / 512, 256>>>(x, y, n, 1 / (h * h));
  }
}
