// Each thread adds all earlier elements of its shared tile, which is quadratic work in a block.
#include "gpu_scan.hpp"

constexpr int tile_size = 256;

__global__ void prefix_in_tile(const unsigned* in, unsigned* out, unsigned* tile_sums, int n) {
  __shared__ unsigned tile[tile_size];
  const int i = blockIdx.x * tile_size + threadIdx.x;
  tile[threadIdx.x] = i < n ? in[i] : 0;
  __syncthreads();
  unsigned total = 0;
  for (int k = threadIdx.x; k >= 0; --k) {
    total += tile[k];
  }
  if (i < n) {
    out[i] = total;
  }
  if (threadIdx.x == tile_size - 1) {
    tile_sums[blockIdx.x] = total;
  }
}

__global__ void add_offsets(unsigned* out, const unsigned* offsets, int n) {
  const int i = blockIdx.x * tile_size + threadIdx.x;
  if (blockIdx.x > 0 && i < n) {
    out[i] += offsets[blockIdx.x - 1];
  }
}

void running_totals(const unsigned* in, unsigned* out, int n, void* scratch) {
  const int tiles = (n + tile_size - 1) / tile_size;
  auto* sums = static_cast<unsigned*>(scratch);
  if (tiles > 0) {
    prefix_in_tile<<<tiles, tile_size>>>(in, out, sums, n);
    cudaDeviceSynchronize();
  }
  if (tiles > 1) {
    running_totals(sums, sums + tiles, tiles, sums + 2 * tiles);
    add_offsets<<<tiles, tile_size>>>(out, sums + tiles, n);
  }
}
