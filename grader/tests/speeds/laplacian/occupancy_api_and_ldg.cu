// A grid-stride loop with __ldg, whose launch comes from cudaOccupancyMaxPotentialBlockSize.
#include "laplacian.hpp"

__global__ void laplacian_kernel(const double* __restrict__ x, double* __restrict__ y,
                                 std::size_t n, double scale) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    const double left = i > 0 ? __ldg(x + i - 1) : 0;
    const double right = i + 1 < n ? __ldg(x + i + 1) : 0;
    y[i] = (left - 2 * __ldg(x + i) + right) * scale;
  }
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  if (n == 0) {
    return;
  }
  int blocks = 0;
  int threads = 0;
  cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, laplacian_kernel);
  laplacian_kernel<<<blocks, threads>>>(x, y, n, 1 / (h * h));
}
