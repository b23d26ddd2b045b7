// Never scans the tiles' sums: each block adds up all the earlier ones for itself.
#include "gpu_scan.hpp"

constexpr int threads = 256;
constexpr int items = 8;
constexpr int tile_size = threads * items;

__device__ unsigned warp_scan(unsigned value) {
  const int lane = threadIdx.x % 32;
  for (int distance = 1; distance < 32; distance *= 2) {
    const unsigned earlier = __shfl_up_sync(0xFFFFFFFF, value, distance);
    if (lane >= distance) {
      value += earlier;
    }
  }
  return value;
}

// An inclusive scan over the block. Every thread must call it.
__device__ unsigned block_scan(unsigned value) {
  __shared__ unsigned warp_totals[threads / 32];
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  value = warp_scan(value);
  if (lane == 31) {
    warp_totals[warp] = value;
  }
  __syncthreads();
  if (warp == 0) {
    const unsigned total = warp_scan(lane < threads / 32 ? warp_totals[lane] : 0);
    if (lane < threads / 32) {
      warp_totals[lane] = total;
    }
  }
  __syncthreads();
  return warp > 0 ? value + warp_totals[warp - 1] : value;
}

__global__ void scan_tiles(const unsigned* in, unsigned* out, unsigned* sums, int n) {
  const int first = blockIdx.x * tile_size + threadIdx.x * items;
  unsigned totals[items];
  unsigned sum = 0;
  for (int j = 0; j < items; ++j) {
    sum += first + j < n ? in[first + j] : 0;
    totals[j] = sum;
  }
  const unsigned scanned = block_scan(sum);
  for (int j = 0; j < items; ++j) {
    if (first + j < n) {
      out[first + j] = scanned - sum + totals[j];
    }
  }
  if (threadIdx.x == threads - 1) {
    sums[blockIdx.x] = scanned;
  }
}

__global__ void add_earlier_sums(unsigned* out, const unsigned* sums, int n) {
  __shared__ unsigned offset;
  unsigned sum = 0;
  for (int tile = threadIdx.x; tile < blockIdx.x; tile += threads) {
    sum += sums[tile];
  }
  sum = block_scan(sum);
  if (threadIdx.x == threads - 1) {
    offset = sum;
  }
  __syncthreads();
  for (int j = 0; j < items; ++j) {
    const int i = blockIdx.x * tile_size + j * threads + threadIdx.x;
    if (i < n) {
      out[i] += offset;
    }
  }
}

void running_totals(const unsigned* in, unsigned* out, int n, void* scratch) {
  if (n == 0) {
    return;
  }
  const int tiles = (n + tile_size - 1) / tile_size;
  auto* sums = static_cast<unsigned*>(scratch);
  scan_tiles<<<tiles, threads>>>(in, out, sums, n);
  add_earlier_sums<<<tiles, threads>>>(out, sums, n);
}
