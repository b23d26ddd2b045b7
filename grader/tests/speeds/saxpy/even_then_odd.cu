// One launch for the even elements and one for the odd, so half of each sector is wasted.
#include "saxpy.hpp"

__global__ void saxpy_kernel(float a, const float* x, float* y, std::size_t n, int parity) {
  const std::size_t i = 2 * (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) + parity;
  if (i < n) {
    y[i] = a * x[i] + y[i];
  }
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  if (n == 0) {
    return;
  }
  for (int parity = 0; parity < 2; ++parity) {
    saxpy_kernel<<<(n + 511) / 512, 256>>>(a, x, y, n, parity);
  }
}
