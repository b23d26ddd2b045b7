// Every vector update writes a temporary, which a device-to-device copy then moves into place.
#include <algorithm>

#include "conjugate_gradient.hpp"

__global__ void product_kernel(Plate plate, const double* p, double* q) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < plate.side * plate.side) {
    q[i] = matrix_times(plate, p, i);
  }
}

__global__ void combine_kernel(const double* u, double factor, const double* v, double* out,
                               int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = u[i] + factor * v[i];
  }
}

__global__ void dot_kernel(const double* u, const double* v, int n, double* result) {
  double sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    sum += u[i] * v[i];
  }
  for (int d = 16; d > 0; d /= 2) {
    sum += __shfl_down_sync(0xFFFFFFFF, sum, d);
  }
  if (threadIdx.x % 32 == 0) {
    atomicAdd(result, sum);
  }
}

void solve(Plate plate, const double* b, double* x, double tolerance, double* scratch) {
  const int n = plate.side * plate.side;
  const int blocks = (n + 255) / 256;
  const std::size_t bytes = n * sizeof(double);
  double* r = scratch;
  double* p = r + n;
  double* q = p + n;
  double* temporary = q + n;
  double* sum = temporary + n;
  auto dot = [&](const double* u, const double* v) {
    cudaMemset(sum, 0, sizeof(double));
    dot_kernel<<<std::min(blocks, 512), 256>>>(u, v, n, sum);
    double result;
    cudaMemcpy(&result, sum, sizeof(double), cudaMemcpyDeviceToHost);
    return result;
  };
  auto assign = [&](double* to, const double* u, double factor, const double* v) {
    combine_kernel<<<blocks, 256>>>(u, factor, v, temporary, n);
    cudaMemcpy(to, temporary, bytes, cudaMemcpyDeviceToDevice);
  };
  cudaMemset(x, 0, bytes);
  cudaMemcpy(r, b, bytes, cudaMemcpyDeviceToDevice);
  cudaMemcpy(p, b, bytes, cudaMemcpyDeviceToDevice);
  double rr = dot(r, r);
  const double goal = tolerance * tolerance * rr;
  while (rr > goal) {
    product_kernel<<<blocks, 256>>>(plate, p, q);
    const double alpha = rr / dot(p, q);
    assign(x, x, alpha, p);
    assign(r, r, -alpha, q);
    const double next = dot(r, r);
    assign(p, r, next / rr, p);
    rr = next;
  }
}
