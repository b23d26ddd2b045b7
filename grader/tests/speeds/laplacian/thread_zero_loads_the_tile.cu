// Thread 0 copies the block's tile and its halo into shared memory while the others wait.
#include "laplacian.hpp"

#define TILE 512

__global__ void laplacian_kernel(const double* x, double* y, long n, double h2) {
  __shared__ double tile[TILE + 2];
  long start = (long)blockIdx.x * TILE;
  if (threadIdx.x == 0) {
    for (int k = 0; k < TILE + 2; k++) {
      long source = start + k - 1;
      if (source < 0 || source >= n) {
        tile[k] = 0;
      } else {
        tile[k] = x[source];
      }
    }
  }
  __syncthreads();
  int t = threadIdx.x;
  if (start + t < n) {
    y[start + t] = (tile[t] - 2 * tile[t + 1] + tile[t + 2]) / h2;
  }
}

void laplacian(const double* x, double* y, std::size_t n, double h) {
  if (n > 0) {
    laplacian_kernel<<<(n + TILE - 1) / TILE, TILE>>>(x, y, n, h * h);
  }
}
