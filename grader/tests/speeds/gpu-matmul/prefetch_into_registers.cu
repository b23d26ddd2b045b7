// Tiles of 128 x 64 with 8 x 4 results for each thread, and the next K tile prefetched.
#include "gpu_matmul.hpp"

constexpr int tile_rows = 128;
constexpr int tile_cols = 64;
constexpr int k_tile = 16;

__device__ float4 load4(const float* m, int row, int col, int rows, int cols) {
  if (row < rows && col < cols) {
    return *reinterpret_cast<const float4*>(m + row * cols + col);
  }
  return make_float4(0, 0, 0, 0);
}

__device__ void store_transposed(float (*tile)[tile_rows], int k, int row, float4 v) {
  tile[k][row] = v.x;
  tile[k + 1][row] = v.y;
  tile[k + 2][row] = v.z;
  tile[k + 3][row] = v.w;
}

__global__ void __launch_bounds__(256)
    matmul_kernel(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  __shared__ __align__(16) float a_tile[k_tile][tile_rows];
  __shared__ __align__(16) float b_tile[k_tile][tile_cols];
  const int x = threadIdx.x % 16;
  const int y = threadIdx.x / 16;
  const int a_row = threadIdx.x / 2;
  const int a_k = threadIdx.x % 2 * 8;
  const int top = blockIdx.y * tile_rows;
  const int col = blockIdx.x * tile_cols + 4 * x;

  float4 a_low = load4(a, top + a_row, a_k, rows, depth);
  float4 a_high = load4(a, top + a_row, a_k + 4, rows, depth);
  float4 b_next = load4(b, y, col, depth, cols);
  float4 sums[8] = {};
  for (int k0 = 0; k0 < depth; k0 += k_tile) {
    store_transposed(a_tile, a_k, a_row, a_low);
    store_transposed(a_tile, a_k + 4, a_row, a_high);
    *reinterpret_cast<float4*>(&b_tile[y][4 * x]) = b_next;
    __syncthreads();

    // These loads are in flight during the arithmetic.
    a_low = load4(a, top + a_row, k0 + k_tile + a_k, rows, depth);
    a_high = load4(a, top + a_row, k0 + k_tile + a_k + 4, rows, depth);
    b_next = load4(b, k0 + k_tile + y, col, depth, cols);
#pragma unroll
    for (int k = 0; k < k_tile; ++k) {
      const float4 v = *reinterpret_cast<const float4*>(&b_tile[k][4 * x]);
#pragma unroll
      for (int i = 0; i < 8; ++i) {
        const float factor = a_tile[k][8 * y + i];
        sums[i].x += factor * v.x;
        sums[i].y += factor * v.y;
        sums[i].z += factor * v.z;
        sums[i].w += factor * v.w;
      }
    }
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const int row = top + 8 * y + i;
    if (row < rows && col < cols) {
      *reinterpret_cast<float4*>(c + row * cols + col) = sums[i];
    }
  }
}

void gpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  const dim3 blocks((cols + tile_cols - 1) / tile_cols, (rows + tile_rows - 1) / tile_rows);
  matmul_kernel<<<blocks, 256>>>(a, b, c, rows, cols, depth);
}
