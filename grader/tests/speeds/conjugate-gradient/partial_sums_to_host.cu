// Unfused kernels, and the host adds up a copy of each dot product's 256 partial sums.
#include <algorithm>
#include <numeric>
#include <vector>

#include "conjugate_gradient.hpp"

constexpr int threads = 256;
constexpr int most_partials = 256;

__global__ void product(Plate plate, const double* v, double* out) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i < plate.side * plate.side) {
    out[i] = matrix_times(plate, v, i);
  }
}

// Sets out = u + factor v. The result may replace either operand.
__global__ void add_multiple(int n, const double* u, double factor, const double* v, double* out) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i < n) {
    out[i] = u[i] + factor * v[i];
  }
}

__global__ void partial_dots(int n, const double* u, const double* v, double* partials) {
  __shared__ double sums[threads];
  double sum = 0;
  for (int i = blockIdx.x * threads + threadIdx.x; i < n; i += gridDim.x * threads) {
    sum += u[i] * v[i];
  }
  sums[threadIdx.x] = sum;
  __syncthreads();
  for (int half = threads / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) {
      sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    __syncthreads();
  }
  if (threadIdx.x == 0) {
    partials[blockIdx.x] = sums[0];
  }
}

double dot(int n, const double* u, const double* v, double* partials) {
  const int blocks = std::min((n + threads - 1) / threads, most_partials);
  partial_dots<<<blocks, threads>>>(n, u, v, partials);
  std::vector<double> on_host(blocks);
  cudaMemcpy(on_host.data(), partials, blocks * sizeof(double), cudaMemcpyDeviceToHost);
  return std::accumulate(on_host.begin(), on_host.end(), 0.0);
}

void solve(Plate plate, const double* b, double* x, double tolerance, double* scratch) {
  const int n = plate.side * plate.side;
  double* r = scratch;
  double* p = r + n;
  double* q = p + n;
  double* work = q + n;
  const int blocks = (n + threads - 1) / threads;

  cudaMemset(x, 0, n * sizeof(double));
  cudaMemcpy(r, b, n * sizeof(double), cudaMemcpyDeviceToDevice);
  cudaMemcpy(p, b, n * sizeof(double), cudaMemcpyDeviceToDevice);
  double rr = dot(n, r, r, work);
  const double goal = tolerance * tolerance * rr;
  while (rr > goal) {
    product<<<blocks, threads>>>(plate, p, q);
    const double alpha = rr / dot(n, p, q, work);
    add_multiple<<<blocks, threads>>>(n, x, alpha, p, x);
    add_multiple<<<blocks, threads>>>(n, r, -alpha, q, r);
    const double next_rr = dot(n, r, r, work);
    add_multiple<<<blocks, threads>>>(n, r, next_rr / rr, p, p);
    rr = next_rr;
  }
}
