// Each thread loads three pairs, a block's width apart, before it stores any result.
#include "saxpy.hpp"

constexpr int block = 192;
constexpr int items = 3;

__global__ void update(float a, const float* __restrict__ x, float* __restrict__ y, int n) {
  const int base = blockIdx.x * block * items + threadIdx.x;
  float result[items];
#pragma unroll
  for (int k = 0; k < items; ++k) {
    const int i = base + k * block;
    result[k] = i < n ? fmaf(a, x[i], y[i]) : 0.0f;
  }
#pragma unroll
  for (int k = 0; k < items; ++k) {
    if (base + k * block < n) {
      y[base + k * block] = result[k];
    }
  }
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  if (n > 0) {
    update<<<(n + block * items - 1) / (block * items), block>>>(a, x, y, n);
  }
}
