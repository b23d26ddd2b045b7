// Each element adds its share to three results, with atomics on doubles.
#include "laplacian.hpp"

__global__ void laplacian_kernel(const double* x, double* y, std::size_t n, double h) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) {
    const double share = x[i] / (h * h);
    atomicAdd(&y[i], -2 * share);
    if (i > 0) {
      atomicAdd(&y[i - 1], share);
    }
    if (i + 1 < n) {
      atomicAdd(&y[i + 1], share);
    }
  }
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  if (n == 0) {
    return;
  }
  cudaMemset(y, 0, n * sizeof(double));
  laplacian_kernel<<<(n + 255) / 256, 256>>>(x, y, n, h);
}
