// Gets the neighbours by shuffles, and only the lanes at a warp's ends load theirs.
#include "laplacian.hpp"

__global__ void laplacian_kernel(const double* __restrict__ x, double* __restrict__ y,
                                 std::size_t n, double scale) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const double own = i < n ? x[i] : 0;
  double left = __shfl_up_sync(0xFFFFFFFF, own, 1);
  double right = __shfl_down_sync(0xFFFFFFFF, own, 1);
  if (i >= n) {
    return;
  }
  if (threadIdx.x % 32 == 0) {
    left = i > 0 ? x[i - 1] : 0;
  }
  if (threadIdx.x % 32 == 31) {
    right = i + 1 < n ? x[i + 1] : 0;
  }
  y[i] = (left - 2 * own + right) * scale;
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  if (n == 0) {
    return;
  }
  laplacian_kernel<<<(n + 255) / 256, 256>>>(x, y, n, 1 / (h * h));
}
