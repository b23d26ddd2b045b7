// Eight elements for each thread, with streaming loads and stores and no checks in full tiles.
#include "saxpy.hpp"

constexpr int threads = 128;
constexpr int per_thread = 8;
constexpr int tile = threads * per_thread;

__global__ void saxpy_kernel(float a, const float* __restrict__ x, float* __restrict__ y, int n) {
  const int start = blockIdx.x * tile;
  const int first = start + threadIdx.x;
  if (start + tile > n) {
    for (int i = first; i < n; i += threads) {
      y[i] = a * x[i] + y[i];
    }
    return;
  }
  float results[per_thread];
#pragma unroll
  for (int k = 0; k < per_thread; ++k) {
    results[k] = a * __ldcs(x + first + k * threads) + __ldcs(y + first + k * threads);
  }
#pragma unroll
  for (int k = 0; k < per_thread; ++k) {
    __stcs(y + first + k * threads, results[k]);
  }
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  if (n > 0) {
    saxpy_kernel<<<(n + tile - 1) / tile, threads>>>(a, x, y, static_cast<int>(n));
  }
}
