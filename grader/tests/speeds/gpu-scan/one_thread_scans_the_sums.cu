// Double-buffered scans of 1,024 in shared memory, and a single GPU thread scans the tiles' sums.
#include "gpu_scan.hpp"

constexpr int threads = 1024;

__global__ void scan_tiles(const unsigned* in, unsigned* out, unsigned* sums, int n) {
  __shared__ unsigned buffers[2][threads];
  const int t = threadIdx.x;
  const int i = blockIdx.x * threads + t;
  int current = 0;
  buffers[current][t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int distance = 1; distance < threads; distance *= 2) {
    const unsigned earlier = t >= distance ? buffers[current][t - distance] : 0;
    buffers[1 - current][t] = buffers[current][t] + earlier;
    current = 1 - current;
    __syncthreads();
  }
  if (i < n) {
    out[i] = buffers[current][t];
  }
  if (t == threads - 1) {
    sums[blockIdx.x] = buffers[current][t];
  }
}

__global__ void scan_sums(unsigned* sums, int tiles) {
  unsigned total = 0;
  for (int tile = 0; tile < tiles; ++tile) {
    const unsigned sum = sums[tile];
    sums[tile] = total;
    total += sum;
  }
}

__global__ void add_offsets(unsigned* out, const unsigned* offsets, int n) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i < n) {
    out[i] += offsets[blockIdx.x];
  }
}

void running_totals(const unsigned* in, unsigned* out, int n, void* scratch) {
  if (n == 0) {
    return;
  }
  const int tiles = (n + threads - 1) / threads;
  auto* sums = static_cast<unsigned*>(scratch);
  scan_tiles<<<tiles, threads>>>(in, out, sums, n);
  scan_sums<<<1, 1>>>(sums, tiles);
  add_offsets<<<tiles, threads>>>(out, sums, n);
}
