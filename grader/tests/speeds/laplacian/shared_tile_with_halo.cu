// Stages 1,024 elements and a halo in shared memory, behind a barrier.
#include "laplacian.hpp"

constexpr int threads = 1024;

__global__ void laplacian_kernel(const double* x, double* y, std::size_t n, double h) {
  __shared__ double tile[threads + 2];
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const int t = threadIdx.x + 1;
  tile[t] = i < n ? x[i] : 0;
  if (t == 1) {
    tile[0] = i > 0 ? x[i - 1] : 0;
  }
  if (t == threads) {
    tile[t + 1] = i + 1 < n ? x[i + 1] : 0;
  }
  __syncthreads();
  if (i < n) {
    y[i] = (tile[t - 1] - 2 * tile[t] + tile[t + 1]) / (h * h);
  }
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  if (n == 0) {
    return;
  }
  laplacian_kernel<<<(n + threads - 1) / threads, threads>>>(x, y, n, h);
}
