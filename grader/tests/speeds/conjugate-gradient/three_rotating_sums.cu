// Three grid-stride kernels an iteration. The sums stay on the GPU, and a kernel clears them for
// the next iteration, so the loop has no cudaMemset.
#include <algorithm>

#include "conjugate_gradient.hpp"

#define FOR_CELLS(i, n) for (int i = blockIdx.x * 256 + threadIdx.x; i < (n); i += gridDim.x * 256)

__device__ void add_block_sum(double v, double* total) {
  __shared__ double warps[8];
  for (int d = 16; d > 0; d /= 2) {
    v += __shfl_down_sync(0xFFFFFFFF, v, d);
  }
  if (threadIdx.x % 32 == 0) {
    warps[threadIdx.x / 32] = v;
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int w = 1; w < 8; ++w) {
      v += warps[w];
    }
    atomicAdd(total, v);
  }
}

__global__ void start(int n, const double* b, double* x, double* r, double* p, double* rr) {
  double sum = 0;
  FOR_CELLS(i, n) {
    const double v = b[i];
    x[i] = 0;
    r[i] = v;
    p[i] = v;
    sum += v * v;
  }
  add_block_sum(sum, rr);
}

__global__ void apply(Plate plate, const double* __restrict__ p, double* __restrict__ q,
                      double* pq) {
  double sum = 0;
  FOR_CELLS(i, plate.side * plate.side) {
    const double v = matrix_times(plate, p, i);
    q[i] = v;
    sum += v * p[i];
  }
  add_block_sum(sum, pq);
}

// Each slot holds r·r and p·q of one iteration.
__global__ void residual(int n, const double* __restrict__ q, double* __restrict__ r,
                         const double* now, double* next) {
  const double alpha = now[0] / now[1];
  double sum = 0;
  FOR_CELLS(i, n) {
    const double v = r[i] - alpha * q[i];
    r[i] = v;
    sum += v * v;
  }
  add_block_sum(sum, next);
}

__global__ void advance(int n, const double* __restrict__ r, double* __restrict__ p,
                        double* __restrict__ x, const double* now, const double* next,
                        double* spare) {
  const double alpha = now[0] / now[1];
  const double beta = next[0] / now[0];
  FOR_CELLS(i, n) {
    const double v = p[i];
    x[i] += alpha * v;
    p[i] = r[i] + beta * v;
  }
  if (blockIdx.x == 0 && threadIdx.x < 2) {
    spare[threadIdx.x] = 0;
  }
}

void solve(Plate plate, const double* b, double* x, double tolerance, double* scratch) {
  const int n = plate.side * plate.side;
  const int blocks = std::min((n + 255) / 256, 2048);
  double* r = scratch;
  double* p = r + n;
  double* q = p + n;
  double* slots = q + n;
  cudaMemsetAsync(slots, 0, 6 * sizeof(double));
  start<<<blocks, 256>>>(n, b, x, r, p, slots);
  double rr;
  cudaMemcpy(&rr, slots, sizeof rr, cudaMemcpyDeviceToHost);
  const double goal = tolerance * tolerance * rr;
  for (int k = 0; rr > goal; ++k) {
    double* now = slots + k % 3 * 2;
    double* next = slots + (k + 1) % 3 * 2;
    apply<<<blocks, 256>>>(plate, p, q, now + 1);
    residual<<<blocks, 256>>>(n, q, r, now, next);
    advance<<<blocks, 256>>>(n, r, p, x, now, next, slots + (k + 2) % 3 * 2);
    cudaMemcpy(&rr, next, sizeof rr, cudaMemcpyDeviceToHost);
  }
}
