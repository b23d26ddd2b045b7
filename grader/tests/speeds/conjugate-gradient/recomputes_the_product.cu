// Never stores A p, but computes it twice, which saves memory traffic.
#include <algorithm>

#include "conjugate_gradient.hpp"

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

__global__ void start(const double* __restrict__ b, double* __restrict__ x, double* __restrict__ r,
                      double* __restrict__ p, int n, double* rr) {
  double sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    x[i] = 0;
    r[i] = b[i];
    p[i] = b[i];
    sum += b[i] * b[i];
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) {
    atomicAdd(rr, sum);
  }
}

__global__ void curvature(Plate plate, const double* __restrict__ p, int n, double* pq) {
  double sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    sum += p[i] * matrix_times(plate, p, i);
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) {
    atomicAdd(pq, sum);
  }
}

__global__ void update(Plate plate, const double* __restrict__ p, double* __restrict__ r, int n,
                       double rr, double* sums) {
  const double alpha = rr / sums[0];
  double sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    r[i] -= alpha * matrix_times(plate, p, i);
    sum += r[i] * r[i];
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) {
    atomicAdd(sums + 1, sum);
  }
}

__global__ void turn(const double* __restrict__ r, double* __restrict__ p, double* __restrict__ x,
                     int n, double rr, const double* sums) {
  const double alpha = rr / sums[0];
  const double beta = sums[1] / rr;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    x[i] += alpha * p[i];
    p[i] = r[i] + beta * p[i];
  }
}

double fetch(const double* total) {
  double result = 0;
  cudaMemcpy(&result, total, sizeof(double), cudaMemcpyDeviceToHost);
  return result;
}

void solve(Plate plate, const double* b, double* x, double tolerance, double* scratch) {
  const int n = plate.side * plate.side;
  double* r = scratch;
  double* p = r + n;
  double* sums = p + n;
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  const int blocks = std::min((n + threads - 1) / threads, 8 * sms);
  cudaMemsetAsync(sums, 0, sizeof(double));
  start<<<blocks, threads>>>(b, x, r, p, n, sums);
  double rr = fetch(sums);
  const double goal = tolerance * tolerance * rr;
  while (rr > goal) {
    cudaMemsetAsync(sums, 0, 2 * sizeof(double));
    curvature<<<blocks, threads>>>(plate, p, n, sums);
    update<<<blocks, threads>>>(plate, p, r, n, rr, sums);
    turn<<<blocks, threads>>>(r, p, x, n, rr, sums);
    rr = fetch(sums + 1);
  }
}
