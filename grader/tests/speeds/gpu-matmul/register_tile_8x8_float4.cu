// Each thread computes 8 x 8 results, with float4 loads and no double buffering.
#include "gpu_matmul.hpp"

constexpr int each = 8;
constexpr int tile = 128;
constexpr int k_tile = 8;
constexpr int threads = (tile / each) * (tile / each);

__device__ float4 four_at(const float* matrix, int row, int col, int rows, int cols) {
  return row < rows && col < cols ? *reinterpret_cast<const float4*>(matrix + row * cols + col)
                                  : make_float4(0, 0, 0, 0);
}

__global__ void __launch_bounds__(threads)
    product_kernel(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c,
                   int rows, int cols, int depth) {
  __shared__ __align__(16) float a_tile[k_tile][tile];
  __shared__ __align__(16) float b_tile[k_tile][tile];
  const int top = blockIdx.y * tile;
  const int left = blockIdx.x * tile;
  const int x = threadIdx.x % (tile / each) * each;
  const int y = threadIdx.x / (tile / each) * each;
  const int t = threadIdx.x;
  float sums[each][each] = {};
  for (int base = 0; base < depth; base += k_tile) {
    const float4 four = four_at(a, top + t / 2, base + t % 2 * 4, rows, depth);
    a_tile[t % 2 * 4][t / 2] = four.x;
    a_tile[t % 2 * 4 + 1][t / 2] = four.y;
    a_tile[t % 2 * 4 + 2][t / 2] = four.z;
    a_tile[t % 2 * 4 + 3][t / 2] = four.w;
    *reinterpret_cast<float4*>(&b_tile[t / 32][t % 32 * 4]) =
        four_at(b, base + t / 32, left + t % 32 * 4, depth, cols);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < k_tile; ++k) {
      for (int i = 0; i < each; ++i) {
        for (int j = 0; j < each; ++j) {
          sums[i][j] += a_tile[k][y + i] * b_tile[k][x + j];
        }
      }
    }
    __syncthreads();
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
