// Each thread takes 16 consecutive elements, so no access is coalesced.
#include "saxpy.hpp"

__global__ void saxpy_kernel(float a, const float* x, float* y, std::size_t n) {
  const std::size_t first = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) * 16;
  for (std::size_t i = first; i < first + 16 && i < n; ++i) {
    y[i] = a * x[i] + y[i];
  }
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  if (n == 0) {
    return;
  }
  saxpy_kernel<<<(n + 4095) / 4096, 256>>>(a, x, y, n);
}
