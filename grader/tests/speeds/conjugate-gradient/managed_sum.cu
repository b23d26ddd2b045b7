// The dot products go to a managed variable, whose page migrates twice for each.
#include <algorithm>

#include "conjugate_gradient.hpp"

constexpr int threads = 512;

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

__global__ void apply(Plate plate, const double* p, double* q, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    q[i] = matrix_times(plate, p, i);
  }
}

// Sets y = a x + b y.
__global__ void combine(double a, const double* x, double b, double* y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    y[i] = a * x[i] + b * y[i];
  }
}

__global__ void dot_kernel(const double* u, const double* v, int n, double* total) {
  double sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    sum += u[i] * v[i];
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) {
    atomicAdd(total, sum);
  }
}

void solve(Plate plate, const double* b, double* x, double tolerance, double* scratch) {
  const int n = plate.side * plate.side;
  double* r = scratch;
  double* p = r + n;
  double* q = p + n;
  const int blocks = std::min((n + threads - 1) / threads, 512);
  double* total = nullptr;
  cudaMallocManaged(&total, sizeof(double));
  const auto dot = [&](const double* u, const double* v) {
    cudaDeviceSynchronize();
    *total = 0;
    dot_kernel<<<blocks, threads>>>(u, v, n, total);
    cudaDeviceSynchronize();
    return *total;
  };
  cudaMemset(x, 0, n * sizeof(double));
  cudaMemcpy(r, b, n * sizeof(double), cudaMemcpyDeviceToDevice);
  cudaMemcpy(p, b, n * sizeof(double), cudaMemcpyDeviceToDevice);
  double rr = dot(r, r);
  const double goal = tolerance * tolerance * rr;
  while (rr > goal) {
    apply<<<blocks, threads>>>(plate, p, q, n);
    const double alpha = rr / dot(p, q);
    combine<<<blocks, threads>>>(alpha, p, 1, x, n);
    combine<<<blocks, threads>>>(-alpha, q, 1, r, n);
    const double next_rr = dot(r, r);
    combine<<<blocks, threads>>>(1, r, next_rr / rr, p, n);
    rr = next_rr;
  }
  cudaFree(total);
}
