// The textbook kernel: shared tiles of 32 x 32, and one result for each thread.
#include "gpu_matmul.hpp"

constexpr int tile = 32;

__device__ float element(const float* matrix, int row, int col, int rows, int cols) {
  return row < rows && col < cols ? matrix[row * cols + col] : 0;
}

__global__ void product_kernel(const float* a, const float* b, float* c, int rows, int cols,
                               int depth) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * tile + y;
  const int col = blockIdx.x * tile + x;
  float sum = 0;
  for (int base = 0; base < depth; base += tile) {
    a_tile[y][x] = element(a, row, base + x, rows, depth);
    b_tile[y][x] = element(b, base + y, col, depth, cols);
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
  product_kernel<<<blocks, dim3(tile, tile)>>>(a, b, c, rows, cols, depth);
}
