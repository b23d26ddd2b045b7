// A dot product stores its terms, and reduces them in several launches of a divergent shared tree.
#include "conjugate_gradient.hpp"

constexpr int threads = 256;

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

__global__ void multiply_elements(int n, const double* u, const double* v, double* out) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i < n) {
    out[i] = u[i] * v[i];
  }
}

// Adds up the n terms that are `stride` apart, and leaves each block's sum in its first term.
__global__ void reduce_level(int n, int stride, double* terms) {
  __shared__ double sums[threads];
  const int t = threadIdx.x;
  const int i = blockIdx.x * threads + t;
  sums[t] = i < n ? terms[i * stride] : 0;
  __syncthreads();
  for (int distance = 1; distance < blockDim.x; distance *= 2) {
    if (t % (2 * distance) == 0) {
      sums[t] += sums[t + distance];
    }
    __syncthreads();
  }
  if (t == 0) {
    terms[i * stride] = sums[0];
  }
}

double dot(int n, const double* u, const double* v, double* terms) {
  multiply_elements<<<(n + threads - 1) / threads, threads>>>(n, u, v, terms);
  for (long long stride = 1; n > 1; stride *= threads) {
    const int blocks = (n + threads - 1) / threads;
    reduce_level<<<blocks, threads>>>(n, stride, terms);
    n = blocks;
  }
  double sum = 0;
  cudaMemcpy(&sum, terms, sizeof(double), cudaMemcpyDeviceToHost);
  return sum;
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
