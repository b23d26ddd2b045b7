// Fuses the update of p into the product, with two copies of p, so an iteration is two kernels.
#include <algorithm>
#include <utility>

#include "conjugate_gradient.hpp"

constexpr int threads = 256;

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

__global__ void start(int n, const double* b, double* x, double* r, double* p, double* rr) {
  double sum = 0;
  for (int i = blockIdx.x * threads + threadIdx.x; i < n; i += gridDim.x * threads) {
    const double value = b[i];
    x[i] = 0;
    p[i] = 0;
    r[i] = value;
    sum += value * value;
  }
  add_to(rr, sum);
}

// Recomputes the neighbours' new p, which other blocks may not have stored yet.
__global__ void direction_and_product(Plate plate, double beta, const double* __restrict__ r,
                                      const double* __restrict__ old_p, double* __restrict__ p,
                                      double* __restrict__ q, double* pq) {
  const int side = plate.side;
  const int n = side * side;
  const auto new_p = [&](int i) { return r[i] + beta * old_p[i]; };
  double sum = 0;
  for (int i = blockIdx.x * threads + threadIdx.x; i < n; i += gridDim.x * threads) {
    const int col = i % side;
    const double centre = new_p(i);
    const double left = col > 0 ? new_p(i - 1) : 0;
    const double right = col < side - 1 ? new_p(i + 1) : 0;
    const double above = i >= side ? new_p(i - side) : 0;
    const double below = i < n - side ? new_p(i + side) : 0;
    const double product = centre + plate.stiffness * (4 * centre - left - right - above - below);
    p[i] = centre;
    q[i] = product;
    sum += centre * product;
  }
  add_to(pq, sum);
}

__global__ void step(int n, double rr, const double* __restrict__ p, const double* __restrict__ q,
                     double* __restrict__ x, double* __restrict__ r, const double* pq,
                     double* next_rr) {
  const double alpha = rr / *pq;
  double sum = 0;
  for (int i = blockIdx.x * threads + threadIdx.x; i < n; i += gridDim.x * threads) {
    const double residual = r[i] - alpha * q[i];
    x[i] += alpha * p[i];
    r[i] = residual;
    sum += residual * residual;
  }
  add_to(next_rr, sum);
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
  double* old_p = p + n;
  double* q = old_p + n;
  double* sums = q + n;
  const int blocks = std::min((n + threads - 1) / threads, 4096);

  cudaMemsetAsync(sums, 0, sizeof(double));
  start<<<blocks, threads>>>(n, b, x, r, old_p, sums);
  double rr = fetch(sums);
  const double goal = tolerance * tolerance * rr;
  double beta = 0;
  while (rr > goal) {
    cudaMemsetAsync(sums, 0, 2 * sizeof(double));
    direction_and_product<<<blocks, threads>>>(plate, beta, r, old_p, p, q, sums + 1);
    step<<<blocks, threads>>>(n, rr, p, q, x, r, sums + 1, sums);
    const double next_rr = fetch(sums);
    beta = next_rr / rr;
    rr = next_rr;
    std::swap(p, old_p);
  }
}
