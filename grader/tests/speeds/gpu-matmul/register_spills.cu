// Each thread has 8 x 8 sums, but the launch bounds allow it only 64 registers.
#include "gpu_matmul.hpp"

constexpr int per = 8;  // A thread has per x per elements of c.
constexpr int tile = 16 * per;

__global__ void __launch_bounds__(256, 4)
    product_kernel(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  __shared__ float as[tile][17];
  __shared__ float bs[16][tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row0 = blockIdx.y * tile, col0 = blockIdx.x * tile;
  float sums[per][per] = {};
  for (int k0 = 0; k0 < depth; k0 += 16) {
    for (int i = 0; i < per; ++i) {
      const int row = row0 + y + 16 * i, col = col0 + x + 16 * i;
      as[y + 16 * i][x] = row < rows && k0 + x < depth ? a[row * depth + k0 + x] : 0.0f;
      bs[y][x + 16 * i] = k0 + y < depth && col < cols ? b[(k0 + y) * cols + col] : 0.0f;
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k) {
#pragma unroll
      for (int i = 0; i < per; ++i) {
#pragma unroll
        for (int j = 0; j < per; ++j) {
          sums[i][j] += as[y + 16 * i][k] * bs[k][x + 16 * j];
        }
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < per; ++i) {
#pragma unroll
    for (int j = 0; j < per; ++j) {
      const int row = row0 + y + 16 * i, col = col0 + x + 16 * j;
      if (row < rows && col < cols) {
        c[row * cols + col] = sums[i][j];
      }
    }
  }
}

void gpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  const dim3 blocks((cols + tile - 1) / tile, (rows + tile - 1) / tile);
  product_kernel<<<blocks, dim3(16, 16)>>>(a, b, c, rows, cols, depth);
}
