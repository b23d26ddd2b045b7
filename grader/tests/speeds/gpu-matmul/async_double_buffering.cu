// Double buffering with cp.async, and 8 x 8 results for each thread.
#include <cuda_pipeline.h>

#include "gpu_matmul.hpp"

constexpr int each = 8;
constexpr int tile = 128;
constexpr int k_tile = 16;
constexpr int threads = (tile / each) * (tile / each);

__device__ void fetch(float* to, const float* matrix, int row, int col, int rows, int cols) {
  if (row < rows && col < cols) {
    __pipeline_memcpy_async(to, matrix + row * cols + col, 16);
  } else {
    *reinterpret_cast<float4*>(to) = make_float4(0, 0, 0, 0);
  }
}

__global__ void __launch_bounds__(threads)
    product_kernel(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  __shared__ __align__(16) float a_tile[2][tile][k_tile];
  __shared__ __align__(16) float b_tile[2][k_tile][tile];
  const int top = blockIdx.y * tile;
  const int left = blockIdx.x * tile;
  const int x = threadIdx.x % (tile / each) * each;
  const int y = threadIdx.x / (tile / each) * each;
  const auto fetch_tiles = [&](int turn, int base) {
    for (int at = 4 * threadIdx.x; at < tile * k_tile; at += 4 * threads) {
      fetch(&a_tile[turn][at / k_tile][at % k_tile], a, top + at / k_tile, base + at % k_tile, rows,
            depth);
      fetch(&b_tile[turn][at / tile][at % tile], b, base + at / tile, left + at % tile, depth,
            cols);
    }
    __pipeline_commit();
  };
  float sums[each][each] = {};
  fetch_tiles(0, 0);
  for (int base = 0, turn = 0; base < depth; base += k_tile, turn ^= 1) {
    __pipeline_wait_prior(0);
    __syncthreads();
    if (base + k_tile < depth) {
      fetch_tiles(turn ^ 1, base + k_tile);
    }
#pragma unroll
    for (int k = 0; k < k_tile; ++k) {
      for (int i = 0; i < each; ++i) {
        for (int j = 0; j < each; ++j) {
          sums[i][j] += a_tile[turn][y + i][k] * b_tile[turn][k][x + j];
        }
      }
    }
  }
#pragma unroll
  for (int i = 0; i < each; ++i) {
    for (int j = 0; j < each; ++j) {
      if (top + y + i < rows && left + x + j < cols) {
        c[(top + y + i) * cols + left + x + j] = sums[i][j];
      }
    }
  }
}

void gpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  const dim3 blocks((cols + tile - 1) / tile, (rows + tile - 1) / tile);
  product_kernel<<<blocks, threads>>>(a, b, c, rows, cols, depth);
}
