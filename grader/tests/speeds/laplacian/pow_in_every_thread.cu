// Every thread calls pow for its factor, in double precision.
#include "laplacian.hpp"

__global__ void laplacian_kernel(const double* x, double* y, std::size_t n, double h,
                                 double order) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) {
    const double left = i > 0 ? x[i - 1] : 0;
    const double right = i + 1 < n ? x[i + 1] : 0;
    y[i] = (left - 2 * x[i] + right) / pow(h, order);
  }
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  if (n == 0) {
    return;
  }
  laplacian_kernel<<<(n + 255) / 256, 256>>>(x, y, n, h, 2);
}
