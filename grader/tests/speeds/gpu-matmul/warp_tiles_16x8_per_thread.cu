// Warp tiling: each of four warps computes 64 x 64 results, which is 16 x 8 for each thread.
#include "gpu_matmul.hpp"

constexpr int tile = 128;
constexpr int k_tile = 16;
constexpr int threads = 128;

__device__ float4 load4(const float* m, int row, int col, int rows, int cols) {
  if (row < rows && col < cols) {
    return *reinterpret_cast<const float4*>(m + row * cols + col);
  }
  return make_float4(0, 0, 0, 0);
}

__global__ void __launch_bounds__(threads)
    matmul_kernel(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c,
                  int rows, int cols, int depth) {
  __shared__ __align__(16) float a_tile[k_tile][tile + 4];
  __shared__ __align__(16) float b_tile[k_tile][tile];
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  const int y = warp / 2 * 64 + lane / 8 * 4;
  const int x = warp % 2 * 64 + lane % 8 * 4;
  const int top = blockIdx.y * tile;
  const int left = blockIdx.x * tile;

  float sums[16][8] = {};
  for (int k0 = 0; k0 < depth; k0 += k_tile) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const int t = i * threads + threadIdx.x;
      const float4 v = load4(a, top + t / 4, k0 + t % 4 * 4, rows, depth);
      a_tile[t % 4 * 4][t / 4] = v.x;
      a_tile[t % 4 * 4 + 1][t / 4] = v.y;
      a_tile[t % 4 * 4 + 2][t / 4] = v.z;
      a_tile[t % 4 * 4 + 3][t / 4] = v.w;
      *reinterpret_cast<float4*>(&b_tile[t / 32][t % 32 * 4]) =
          load4(b, k0 + t / 32, left + t % 32 * 4, depth, cols);
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < k_tile; ++k) {
      alignas(16) float a_values[16];
      alignas(16) float b_values[8];
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        *reinterpret_cast<float4*>(&a_values[4 * i]) =
            *reinterpret_cast<const float4*>(&a_tile[k][y + 16 * i]);
      }
#pragma unroll
      for (int j = 0; j < 2; ++j) {
        *reinterpret_cast<float4*>(&b_values[4 * j]) =
            *reinterpret_cast<const float4*>(&b_tile[k][x + 32 * j]);
      }
#pragma unroll
      for (int i = 0; i < 16; ++i) {
#pragma unroll
        for (int j = 0; j < 8; ++j) {
          sums[i][j] += a_values[i] * b_values[j];
        }
      }
    }
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < 16; ++i) {
#pragma unroll
    for (int j = 0; j < 8; j += 4) {
      const int row = top + y + i / 4 * 16 + i % 4;
      const int col = left + x + j * 8;
      if (row < rows && col < cols) {
        *reinterpret_cast<float4*>(c + row * cols + col) =
            make_float4(sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]);
      }
    }
  }
}

void gpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  const dim3 blocks((cols + tile - 1) / tile, (rows + tile - 1) / tile);
  matmul_kernel<<<blocks, threads>>>(a, b, c, rows, cols, depth);
}
