// Scans tiles of 512 with shuffles, one element a thread, and adds the offsets in a second pass.
#include "gpu_scan.hpp"

constexpr int threads = 512;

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
  const int i = blockIdx.x * threads + threadIdx.x;
  const unsigned total = block_scan(i < n ? in[i] : 0);
  if (i < n) {
    out[i] = total;
  }
  if (threadIdx.x == threads - 1) {
    sums[blockIdx.x] = total;
  }
}

__global__ void add_offsets(unsigned* out, const unsigned* offsets, int n) {
  const int i = (blockIdx.x + 1) * threads + threadIdx.x;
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
  unsigned* offsets = sums + tiles;
  scan_tiles<<<tiles, threads>>>(in, out, sums, n);
  if (tiles > 1) {
    running_totals(sums, offsets, tiles, offsets + tiles);
    add_offsets<<<tiles - 1, threads>>>(out, offsets, n);
  }
}
