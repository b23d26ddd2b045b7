// The tiles' sums go to the host, are scanned there, and come back.
#include <vector>

#include "gpu_scan.hpp"

constexpr int threads = 256;
constexpr int tile = threads;

__device__ unsigned warp_scan(unsigned value) {
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const unsigned earlier = __shfl_up_sync(0xFFFFFFFF, value, distance);
    value += threadIdx.x % 32 >= distance ? earlier : 0;
  }
  return value;
}

// Every thread of the block calls this. It gets its inclusive sum, and the block's in `total`.
__device__ unsigned block_scan(unsigned value, unsigned& total) {
  __shared__ unsigned warp_sums[threads / 32];
  value = warp_scan(value);
  if (threadIdx.x % 32 == 31) {
    warp_sums[threadIdx.x / 32] = value;
  }
  __syncthreads();
  total = 0;
  for (unsigned warp = 0; warp < threads / 32; ++warp) {
    value += warp < threadIdx.x / 32 ? warp_sums[warp] : 0;
    total += warp_sums[warp];
  }
  __syncthreads();
  return value;
}

__global__ void scan_tiles(const unsigned* in, unsigned* out, int n, unsigned* sums) {
  const int i = blockIdx.x * tile + threadIdx.x;
  unsigned total = 0;
  const unsigned value = block_scan(i < n ? in[i] : 0, total);
  if (i < n) {
    out[i] = value;
  }
  if (threadIdx.x == 0) {
    sums[blockIdx.x] = total;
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
  auto* sums = static_cast<unsigned*>(scratch);
  scan_tiles<<<tiles, threads>>>(in, out, n, sums);
  std::vector<unsigned> on_host(tiles);
  cudaMemcpy(on_host.data(), sums, tiles * sizeof(unsigned), cudaMemcpyDeviceToHost);
  for (int k = 1; k < tiles; ++k) {
    on_host[k] += on_host[k - 1];
  }
  cudaMemcpy(sums, on_host.data(), tiles * sizeof(unsigned), cudaMemcpyHostToDevice);
  add_earlier<<<tiles, threads>>>(out, n, sums);
}
