// Blocks of 32 threads load overlapping tiles into shared memory, and compute 30 results each.
#include "laplacian.hpp"

constexpr int threads = 32;
constexpr int results = threads - 2;

__global__ void laplacian_kernel(const double* x, double* y, int n, double scale) {
  __shared__ double tile[threads];
  const int t = threadIdx.x;
  const int i = static_cast<int>(blockIdx.x) * results + t - 1;
  tile[t] = i >= 0 && i < n ? x[i] : 0;
  __syncthreads();
  if (t >= 1 && t <= results && i < n) {
    y[i] = (tile[t - 1] - 2 * tile[t] + tile[t + 1]) * scale;
  }
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  if (n > 0) {
    laplacian_kernel<<<(n + results - 1) / results, threads>>>(x, y, static_cast<int>(n),
                                                               1 / (h * h));
  }
}
