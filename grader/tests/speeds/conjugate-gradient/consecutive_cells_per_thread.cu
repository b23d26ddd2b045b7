// Three fused kernels, but each thread takes 16 consecutive cells, so no access is coalesced.
#include "conjugate_gradient.hpp"

constexpr int threads = 128;
constexpr int cells = 16;

// Every thread of the block must call this.
__device__ void add_to(double* total, double value) {
  __shared__ double warp_sums[threads / 32];
  const int thread = threadIdx.x;
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_down_sync(0xFFFFFFFF, value, distance);
  }
  if (thread % 32 == 0) {
    warp_sums[thread / 32] = value;
  }
  __syncthreads();
  if (thread == 0) {
    for (int warp = 1; warp < threads / 32; ++warp) {
      value += warp_sums[warp];
    }
    atomicAdd(total, value);
  }
}

__device__ int first_cell() {
  return (blockIdx.x * threads + threadIdx.x) * cells;
}

__global__ void start(int n, const double* b, double* x, double* r, double* p, double* rr) {
  double sum = 0;
  for (int i = first_cell(); i < min(first_cell() + cells, n); ++i) {
    const double value = b[i];
    x[i] = 0;
    r[i] = value;
    p[i] = value;
    sum += value * value;
  }
  add_to(rr, sum);
}

__global__ void product(Plate plate, int n, const double* p, double* q, double* pq) {
  double sum = 0;
  for (int i = first_cell(); i < min(first_cell() + cells, n); ++i) {
    const double value = matrix_times(plate, p, i);
    sum += p[i] * value;
    q[i] = value;
  }
  add_to(pq, sum);
}

__global__ void step(int n, double rr, const double* pq, const double* p, const double* q,
                     double* x, double* r, double* next_rr) {
  const double alpha = rr / *pq;
  double sum = 0;
  for (int i = first_cell(); i < min(first_cell() + cells, n); ++i) {
    x[i] += alpha * p[i];
    r[i] -= alpha * q[i];
    sum += r[i] * r[i];
  }
  add_to(next_rr, sum);
}

__global__ void new_direction(int n, double beta, const double* r, double* p) {
  for (int i = first_cell(); i < min(first_cell() + cells, n); ++i) {
    p[i] = r[i] + beta * p[i];
  }
}

double fetch(const double* on_gpu) {
  double value = 0;
  cudaMemcpy(&value, on_gpu, sizeof(double), cudaMemcpyDeviceToHost);
  return value;
}

void solve(Plate plate, const double* b, double* x, double tolerance, double* scratch) {
  const int n = plate.side * plate.side;
  double* r = scratch;
  double* p = r + n;
  double* q = p + n;
  double* sums = q + n;
  const int blocks = (n + threads * cells - 1) / (threads * cells);

  cudaMemset(sums, 0, sizeof(double));
  start<<<blocks, threads>>>(n, b, x, r, p, sums);
  double rr = fetch(sums);
  const double goal = tolerance * tolerance * rr;
  while (rr > goal) {
    cudaMemset(sums, 0, 2 * sizeof(double));
    product<<<blocks, threads>>>(plate, n, p, q, sums + 1);
    step<<<blocks, threads>>>(n, rr, sums + 1, p, q, x, r, sums);
    const double next_rr = fetch(sums);
    new_direction<<<blocks, threads>>>(n, next_rr / rr, r, p);
    rr = next_rr;
  }
}
