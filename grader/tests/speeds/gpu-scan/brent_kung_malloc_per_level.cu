// A work-efficient tree with bank conflicts, and a cudaMalloc for each level of recursion.
#include "gpu_scan.hpp"

constexpr int tile = 512;

__global__ void scan_tiles(const unsigned* in, unsigned* out, int n, unsigned* sums) {
  __shared__ unsigned values[tile];
  const int first = blockIdx.x * tile;
  for (int k = threadIdx.x; k < tile; k += tile / 2) {
    values[k] = first + k < n ? in[first + k] : 0;
  }
  for (int step = 1; step < tile; step *= 2) {
    __syncthreads();
    const int k = (threadIdx.x + 1) * 2 * step - 1;
    if (k < tile) {
      values[k] += values[k - step];
    }
  }
  for (int step = tile / 4; step > 0; step /= 2) {
    __syncthreads();
    const int k = (threadIdx.x + 1) * 2 * step - 1;
    if (k + step < tile) {
      values[k + step] += values[k];
    }
  }
  __syncthreads();
  for (int k = threadIdx.x; k < tile && first + k < n; k += tile / 2) {
    out[first + k] = values[k];
  }
  if (threadIdx.x == 0) {
    sums[blockIdx.x] = values[tile - 1];
  }
}

__global__ void add_earlier(unsigned* out, int n, const unsigned* sums) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= tile && i < n) {
    out[i] += sums[i / tile - 1];
  }
}

void running_totals(const unsigned* in, unsigned* out, int n, void* scratch) {
  if (n == 0) {
    return;
  }
  const int tiles = (n + tile - 1) / tile;
  unsigned* sums = nullptr;
  cudaMalloc(&sums, tiles * sizeof(unsigned));
  scan_tiles<<<tiles, tile / 2>>>(in, out, n, sums);
  if (tiles > 1) {
    running_totals(sums, sums, tiles, scratch);
    add_earlier<<<(n + 255) / 256, 256>>>(out, n, sums);
  }
  cudaFree(sums);
}
