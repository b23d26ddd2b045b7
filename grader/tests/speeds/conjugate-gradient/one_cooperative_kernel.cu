// The whole solver is one cooperative kernel, with grid barriers instead of launches.
#include <cooperative_groups.h>

#include <algorithm>

#include "conjugate_gradient.hpp"

namespace cg = cooperative_groups;

constexpr int threads = 256;

// Every thread of the block calls this, and gets the sum.
__device__ double block_sum(double value) {
  __shared__ double sums[threads];
  sums[threadIdx.x] = value;
  __syncthreads();
  for (int half = threads / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) {
      sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    __syncthreads();
  }
  const double total = sums[0];
  __syncthreads();
  return total;
}

// Every thread of the grid calls this, and gets the sum.
__device__ double grid_sum(double value, double* partials) {
  value = block_sum(value);
  if (threadIdx.x == 0) {
    partials[blockIdx.x] = value;
  }
  cg::this_grid().sync();
  double sum = 0;
  for (unsigned block = threadIdx.x; block < gridDim.x; block += threads) {
    sum += partials[block];
  }
  cg::this_grid().sync();
  return block_sum(sum);
}

__global__ void solve_kernel(Plate plate, const double* b, double* x, double tolerance,
                             double* scratch) {
  const int n = plate.side * plate.side;
  double* r = scratch;
  double* p = r + n;
  double* q = p + n;
  double* partials = q + n;
  double sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    x[i] = 0;
    r[i] = b[i];
    p[i] = b[i];
    sum += b[i] * b[i];
  }
  double rr = grid_sum(sum, partials);
  const double goal = tolerance * tolerance * rr;
  while (rr > goal) {
    sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
      q[i] = matrix_times(plate, p, i);
      sum += p[i] * q[i];
    }
    const double alpha = rr / grid_sum(sum, partials);
    sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
      x[i] += alpha * p[i];
      r[i] -= alpha * q[i];
      sum += r[i] * r[i];
    }
    const double next_rr = grid_sum(sum, partials);
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
      p[i] = r[i] + next_rr / rr * p[i];
    }
    rr = next_rr;
    cg::this_grid().sync();
  }
}

void solve(Plate plate, const double* b, double* x, double tolerance, double* scratch) {
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  int blocks_per_sm = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, solve_kernel, threads, 0);
  const int blocks =
      std::min((plate.side * plate.side + threads - 1) / threads, sms * blocks_per_sm);
  void* arguments[] = {&plate, &b, &x, &tolerance, &scratch};
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(solve_kernel), blocks, threads, arguments);
}
