// Each block is one warp, which scans 32 elements with cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>

#include "gpu_scan.hpp"

namespace cg = cooperative_groups;

constexpr int tile = 32;

__global__ void scan_tiles(const unsigned* in, unsigned* out, int n, unsigned* sums) {
  const auto warp = cg::tiled_partition<tile>(cg::this_thread_block());
  const int i = blockIdx.x * tile + threadIdx.x;
  const unsigned total = cg::inclusive_scan(warp, i < n ? in[i] : 0U);
  if (i < n) {
    out[i] = total;
  }
  if (threadIdx.x == tile - 1) {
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
  scan_tiles<<<tiles, tile>>>(in, out, n, sums);
  if (tiles > 1) {
    running_totals(sums, sums, tiles, sums + tiles);
    add_earlier<<<(n + 255) / 256, 256>>>(out, n, sums);
  }
}
