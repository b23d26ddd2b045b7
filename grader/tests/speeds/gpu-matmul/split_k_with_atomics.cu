// Splits the depth over blocks, 128 at a time, which add their results with atomics.
#include "gpu_matmul.hpp"

constexpr int each = 4;
constexpr int tile = 64;
constexpr int k_tile = 16;
constexpr int threads = (tile / each) * (tile / each);
constexpr int slice = 128;

__device__ float element(const float* matrix, int row, int col, int rows, int cols) {
  return row < rows && col < cols ? matrix[row * cols + col] : 0;
}

__global__ void product_kernel(const float* a, const float* b, float* c, int rows, int cols,
                               int depth) {
  __shared__ float a_tile[tile][k_tile];
  __shared__ float b_tile[k_tile][tile];
  const int top = blockIdx.y * tile;
  const int left = blockIdx.x * tile;
  const int first = blockIdx.z * slice;
  const int x = threadIdx.x % (tile / each) * each;
  const int y = threadIdx.x / (tile / each) * each;
  float sums[each][each] = {};
  for (int base = first; base < min(depth, first + slice); base += k_tile) {
    for (int at = threadIdx.x; at < tile * k_tile; at += threads) {
      a_tile[at / k_tile][at % k_tile] =
          element(a, top + at / k_tile, base + at % k_tile, rows, depth);
      b_tile[at / tile][at % tile] = element(b, base + at / tile, left + at % tile, depth, cols);
    }
    __syncthreads();
    for (int k = 0; k < k_tile; ++k) {
      for (int i = 0; i < each; ++i) {
        for (int j = 0; j < each; ++j) {
          sums[i][j] += a_tile[y + i][k] * b_tile[k][x + j];
        }
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < each; ++i) {
    for (int j = 0; j < each; ++j) {
      if (top + y + i < rows && left + x + j < cols) {
        atomicAdd(&c[(top + y + i) * cols + left + x + j], sums[i][j]);
      }
    }
  }
}

void gpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  cudaMemsetAsync(c, 0, sizeof(float) * rows * cols);
  const dim3 blocks((cols + tile - 1) / tile, (rows + tile - 1) / tile,
                    (depth + slice - 1) / slice);
  product_kernel<<<blocks, threads>>>(a, b, c, rows, cols, depth);
}
