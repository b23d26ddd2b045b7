// Each thread scans 32 consecutive elements straight from global memory.
#include "gpu_scan.hpp"

constexpr int tile = 32;

__global__ void scan_tiles(const unsigned* in, unsigned* out, int n, unsigned* sums) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int first = thread * tile;
  if (first >= n) {
    return;
  }
  unsigned sum = 0;
  for (int i = first; i < min(n, first + tile); ++i) {
    sum += in[i];
    out[i] = sum;
  }
  sums[thread] = sum;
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
  scan_tiles<<<(tiles + 127) / 128, 128>>>(in, out, n, sums);
  if (tiles > 1) {
    running_totals(sums, sums, tiles, sums + tiles);
    add_earlier<<<(n + 255) / 256, 256>>>(out, n, sums);
  }
}
