// Loads and stores float4s if both arrays are aligned, with a scalar kernel for the rest.
#include <cstdint>

#include "saxpy.hpp"

__global__ void saxpy_kernel(float a, const float* x, float* y, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) {
    y[i] = a * x[i] + y[i];
  }
}

__global__ void vector_kernel(float a, const float4* __restrict__ x, float4* __restrict__ y,
                              std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) {
    const float4 u = x[i];
    const float4 v = y[i];
    y[i] = make_float4(a * u.x + v.x, a * u.y + v.y, a * u.z + v.z, a * u.w + v.w);
  }
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  if (n == 0) {
    return;
  }
  const bool aligned =
      (reinterpret_cast<std::uintptr_t>(x) | reinterpret_cast<std::uintptr_t>(y)) % 16 == 0;
  const std::size_t fours = aligned ? n / 4 : 0;
  if (fours > 0) {
    vector_kernel<<<(fours + 255) / 256, 256>>>(a, reinterpret_cast<const float4*>(x),
                                                reinterpret_cast<float4*>(y), fours);
  }
  const std::size_t done = 4 * fours;
  if (done < n) {
    saxpy_kernel<<<(n - done + 255) / 256, 256>>>(a, x + done, y + done, n - done);
  }
}
