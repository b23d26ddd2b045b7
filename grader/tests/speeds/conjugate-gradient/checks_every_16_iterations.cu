// Keeps the scalars on the GPU and checks every 16 iterations, with a division in every thread.
#include "conjugate_gradient.hpp"

constexpr int threads = 128;

struct Sums {
  double rr;
  double pq;
  double next_rr;
};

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

__global__ void apply(Plate plate, const double* p, double* q, int n, Sums* sums, double goal) {
  if (sums->rr <= goal) {
    return;
  }
  double sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    q[i] = matrix_times(plate, p, i);
    sum += p[i] * q[i];
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) {
    atomicAdd(&sums->pq, sum);
  }
}

__global__ void update(const double* p, const double* q, double* x, double* r, int n, Sums* sums,
                       double goal) {
  if (sums->rr <= goal) {
    return;
  }
  const double alpha = sums->rr / sums->pq;
  double sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    x[i] += alpha * p[i];
    r[i] -= alpha * q[i];
    sum += r[i] * r[i];
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) {
    atomicAdd(&sums->next_rr, sum);
  }
}

__global__ void turn(const double* r, double* p, int n, const Sums* sums, double goal) {
  if (sums->rr <= goal) {
    return;
  }
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    p[i] = r[i] + sums->next_rr / sums->rr * p[i];
  }
}

__global__ void advance(Sums* sums) {
  *sums = {sums->next_rr, 0, 0};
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
  double* q = p + n;
  auto* sums = reinterpret_cast<Sums*>(q + n);
  const int blocks = (n + threads - 1) / threads;
  cudaMemsetAsync(sums, 0, sizeof(Sums));
  start<<<blocks, threads>>>(b, x, r, p, n, &sums->rr);
  const double goal = tolerance * tolerance * fetch(&sums->rr);
  while (fetch(&sums->rr) > goal) {
    for (int iteration = 0; iteration < 16; ++iteration) {
      apply<<<blocks, threads>>>(plate, p, q, n, sums, goal);
      update<<<blocks, threads>>>(p, q, x, r, n, sums, goal);
      turn<<<blocks, threads>>>(r, p, n, sums, goal);
      advance<<<1, 1>>>(sums);
    }
  }
}
