// The product reads tiles of p with a halo from shared memory, and the host computes both scalars.
#include <algorithm>

#include "conjugate_gradient.hpp"

constexpr int tile_width = 32;
constexpr int tile_height = 8;
constexpr int threads = tile_width * tile_height;

// Every thread of the block must call this.
__device__ void add_to(double* total, double value) {
  __shared__ double warp_sums[threads / 32];
  const int thread = threadIdx.y * blockDim.x + threadIdx.x;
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

__global__ void square_length(int n, const double* v, double* total) {
  double sum = 0;
  for (int i = blockIdx.x * threads + threadIdx.x; i < n; i += gridDim.x * threads) {
    sum += v[i] * v[i];
  }
  add_to(total, sum);
}

__global__ void product(Plate plate, const double* p, double* q, double* pq) {
  constexpr int pitch = tile_width + 2;
  __shared__ double tile[(tile_height + 2) * pitch];
  const int side = plate.side;
  const int top = blockIdx.y * tile_height;
  const int left = blockIdx.x * tile_width;
  for (int t = threadIdx.y * tile_width + threadIdx.x; t < (tile_height + 2) * pitch;
       t += threads) {
    const int row = top + t / pitch - 1;
    const int col = left + t % pitch - 1;
    tile[t] = row >= 0 && row < side && col >= 0 && col < side ? p[row * side + col] : 0;
  }
  __syncthreads();

  const int row = top + threadIdx.y;
  const int col = left + threadIdx.x;
  double term = 0;
  if (row < side && col < side) {
    const int t = (threadIdx.y + 1) * pitch + threadIdx.x + 1;
    const double neighbours = tile[t - 1] + tile[t + 1] + tile[t - pitch] + tile[t + pitch];
    const double value = tile[t] + plate.stiffness * (4 * tile[t] - neighbours);
    q[row * side + col] = value;
    term = tile[t] * value;
  }
  add_to(pq, term);
}

__global__ void step(int n, double alpha, const double* p, const double* q, double* x, double* r,
                     double* rr) {
  double sum = 0;
  for (int i = blockIdx.x * threads + threadIdx.x; i < n; i += gridDim.x * threads) {
    x[i] += alpha * p[i];
    r[i] -= alpha * q[i];
    sum += r[i] * r[i];
  }
  add_to(rr, sum);
}

__global__ void new_direction(int n, double beta, const double* r, double* p) {
  for (int i = blockIdx.x * threads + threadIdx.x; i < n; i += gridDim.x * threads) {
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
  const int blocks = std::min((n + threads - 1) / threads, 1024);
  const dim3 tiles((plate.side + tile_width - 1) / tile_width,
                   (plate.side + tile_height - 1) / tile_height);

  cudaMemset(x, 0, n * sizeof(double));
  cudaMemcpy(r, b, n * sizeof(double), cudaMemcpyDeviceToDevice);
  cudaMemcpy(p, b, n * sizeof(double), cudaMemcpyDeviceToDevice);
  cudaMemset(sums, 0, sizeof(double));
  square_length<<<blocks, threads>>>(n, r, sums);
  double rr = fetch(sums);
  const double goal = tolerance * tolerance * rr;
  while (rr > goal) {
    cudaMemset(sums, 0, 2 * sizeof(double));
    product<<<tiles, dim3(tile_width, tile_height)>>>(plate, p, q, sums + 1);
    const double alpha = rr / fetch(sums + 1);
    step<<<blocks, threads>>>(n, alpha, p, q, x, r, sums);
    const double next_rr = fetch(sums);
    new_direction<<<blocks, threads>>>(n, next_rr / rr, r, p);
    rr = next_rr;
  }
}
