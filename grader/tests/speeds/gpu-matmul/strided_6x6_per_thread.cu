// Tiles of 96 x 96 and K tiles of 8, with scalar loads and 6 x 6 strided results for each thread.
#include "gpu_matmul.hpp"

constexpr int side = 16;
constexpr int per_thread = 6;
constexpr int tile = side * per_thread;
constexpr int k_tile = 8;

__global__ void matmul_kernel(const float* a, const float* b, float* c, int rows, int cols,
                              int depth) {
  __shared__ float a_tile[tile][k_tile + 1];
  __shared__ float b_tile[k_tile][tile];
  const int top = blockIdx.y * tile;
  const int left = blockIdx.x * tile;
  const int thread = threadIdx.y * side + threadIdx.x;

  float sums[per_thread][per_thread] = {};
  for (int k0 = 0; k0 < depth; k0 += k_tile) {
    for (int t = thread; t < tile * k_tile; t += side * side) {
      const int row = top + t / k_tile;
      const int a_k = k0 + t % k_tile;
      a_tile[t / k_tile][t % k_tile] = row < rows && a_k < depth ? a[row * depth + a_k] : 0;
      const int b_k = k0 + t / tile;
      const int col = left + t % tile;
      b_tile[t / tile][t % tile] = b_k < depth && col < cols ? b[b_k * cols + col] : 0;
    }
    __syncthreads();
    for (int k = 0; k < k_tile; ++k) {
      float b_values[per_thread];
      for (int j = 0; j < per_thread; ++j) {
        b_values[j] = b_tile[k][threadIdx.x + side * j];
      }
      for (int i = 0; i < per_thread; ++i) {
        const float factor = a_tile[threadIdx.y + side * i][k];
        for (int j = 0; j < per_thread; ++j) {
          sums[i][j] += factor * b_values[j];
        }
      }
    }
    __syncthreads();
  }

  for (int i = 0; i < per_thread; ++i) {
    for (int j = 0; j < per_thread; ++j) {
      const int row = top + threadIdx.y + side * i;
      const int col = left + threadIdx.x + side * j;
      if (row < rows && col < cols) {
        c[row * cols + col] = sums[i][j];
      }
    }
  }
}

void gpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  const dim3 blocks((cols + tile - 1) / tile, (rows + tile - 1) / tile);
  matmul_kernel<<<blocks, dim3(side, side)>>>(a, b, c, rows, cols, depth);
}
