// Hillis-Steele scans of 1,024 elements in shared memory, and recursion on the sums.
#include "gpu_scan.hpp"

constexpr int tile = 1024;

__global__ void scan_tiles(const unsigned* in, unsigned* out, int n, unsigned* sums) {
  __shared__ unsigned values[tile];
  const int t = threadIdx.x;
  const int i = blockIdx.x * tile + t;
  values[t] = i < n ? in[i] : 0;
  for (int distance = 1; distance < tile; distance *= 2) {
    __syncthreads();
    const unsigned earlier = t >= distance ? values[t - distance] : 0;
    __syncthreads();
    values[t] += earlier;
  }
  if (i < n) {
    out[i] = values[t];
  }
  if (t == tile - 1) {
    sums[blockIdx.x] = values[t];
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
  scan_tiles<<<tiles, tile>>>(in, out, n, sums);
  if (tiles > 1) {
    running_totals(sums, sums, tiles, sums + tiles);
    add_earlier<<<(n + 255) / 256, 256>>>(out, n, sums);
  }
}
