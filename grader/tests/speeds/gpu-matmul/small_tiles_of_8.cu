// Shared tiles of only 8 x 8, in blocks of 64 threads with one result each.
#include "gpu_matmul.hpp"

constexpr int tile = 8;

__global__ void matmul_kernel(const float* a, const float* b, float* c, int rows, int cols,
                              int depth) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * tile + y;
  const int col = blockIdx.x * tile + x;

  float sum = 0;
  for (int k0 = 0; k0 < depth; k0 += tile) {
    a_tile[y][x] = row < rows && k0 + x < depth ? a[row * depth + k0 + x] : 0;
    b_tile[y][x] = k0 + y < depth && col < cols ? b[(k0 + y) * cols + col] : 0;
    __syncthreads();
    for (int k = 0; k < tile; ++k) {
      sum += a_tile[y][k] * b_tile[k][x];
    }
    __syncthreads();
  }
  if (row < rows && col < cols) {
    c[row * cols + col] = sum;
  }
}

void gpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  const dim3 blocks((cols + tile - 1) / tile, (rows + tile - 1) / tile);
  matmul_kernel<<<blocks, dim3(tile, tile)>>>(a, b, c, rows, cols, depth);
}
