// Sums the tiles, scans the sums recursively, and scans the tiles with two uint4s for each thread.
#include <cstdint>

#include "gpu_scan.hpp"

constexpr int threads = 512;
constexpr int tile_size = threads * 8;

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

__device__ bool is_aligned(const unsigned* p) {
  return reinterpret_cast<std::uintptr_t>(p) % 16 == 0;
}

__device__ uint4 load4(const unsigned* in, int i, int n) {
  if (is_aligned(in) && i + 4 <= n) {
    return *reinterpret_cast<const uint4*>(in + i);
  }
  return make_uint4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0,
                    i + 3 < n ? in[i + 3] : 0);
}

__device__ void store_totals(unsigned* out, int i, int n, unsigned before, uint4 v) {
  v.x += before;
  v.y += v.x;
  v.z += v.y;
  v.w += v.z;
  if (is_aligned(out) && i + 4 <= n) {
    *reinterpret_cast<uint4*>(out + i) = v;
    return;
  }
  const unsigned totals[4] = {v.x, v.y, v.z, v.w};
#pragma unroll
  for (int j = 0; j < 4; ++j) {
    if (i + j < n) {
      out[i + j] = totals[j];
    }
  }
}

__device__ unsigned sum4(uint4 v) {
  return v.x + v.y + v.z + v.w;
}

__global__ void sum_tiles(const unsigned* in, unsigned* sums, int n) {
  const int i = blockIdx.x * tile_size + threadIdx.x * 8;
  const unsigned total = block_scan(sum4(load4(in, i, n)) + sum4(load4(in, i + 4, n)));
  if (threadIdx.x == threads - 1) {
    sums[blockIdx.x] = total;
  }
}

__global__ void scan_tiles(const unsigned* in, unsigned* out, int n, const unsigned* offsets) {
  const int i = blockIdx.x * tile_size + threadIdx.x * 8;
  const uint4 low = load4(in, i, n);
  const uint4 high = load4(in, i + 4, n);
  const unsigned offset = blockIdx.x > 0 ? offsets[blockIdx.x - 1] : 0;
  const unsigned sum = sum4(low) + sum4(high);
  const unsigned before = offset + block_scan(sum) - sum;
  store_totals(out, i, n, before, low);
  store_totals(out, i + 4, n, before + sum4(low), high);
}

void running_totals(const unsigned* in, unsigned* out, int n, void* scratch) {
  if (n == 0) {
    return;
  }
  const int tiles = (n + tile_size - 1) / tile_size;
  auto* sums = static_cast<unsigned*>(scratch);
  unsigned* offsets = sums + tiles;
  if (tiles > 1) {
    sum_tiles<<<tiles, threads>>>(in, sums, n);
    running_totals(sums, offsets, tiles, offsets + tiles);
  }
  scan_tiles<<<tiles, threads>>>(in, out, n, offsets);
}
