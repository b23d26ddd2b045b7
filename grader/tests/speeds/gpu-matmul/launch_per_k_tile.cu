// One launch for each K tile of 32, so all of c is read and written 128 times.
#include "gpu_matmul.hpp"

constexpr int each = 2;
constexpr int tile = 32;
constexpr int k_tile = 32;
constexpr int threads = (tile / each) * (tile / each);

__device__ float element(const float* matrix, int row, int col, int rows, int cols) {
  return row < rows && col < cols ? matrix[row * cols + col] : 0;
}

__global__ void product_kernel(const float* a, const float* b, float* c, int rows, int cols,
                               int depth, int base) {
  __shared__ float a_tile[tile][k_tile];
  __shared__ float b_tile[k_tile][tile];
  const int top = blockIdx.y * tile;
  const int left = blockIdx.x * tile;
  const int x = threadIdx.x % (tile / each) * each;
  const int y = threadIdx.x / (tile / each) * each;
  for (int at = threadIdx.x; at < tile * k_tile; at += threads) {
    a_tile[at / k_tile][at % k_tile] =
        element(a, top + at / k_tile, base + at % k_tile, rows, depth);
    b_tile[at / tile][at % tile] = element(b, base + at / tile, left + at % tile, depth, cols);
  }
  __syncthreads();
  float sums[each][each] = {};
  for (int k = 0; k < k_tile; ++k) {
    for (int i = 0; i < each; ++i) {
      for (int j = 0; j < each; ++j) {
        sums[i][j] += a_tile[y + i][k] * b_tile[k][x + j];
      }
    }
  }
  for (int i = 0; i < each; ++i) {
    for (int j = 0; j < each; ++j) {
      if (top + y + i < rows && left + x + j < cols) {
        float& result = c[(top + y + i) * cols + left + x + j];
        result = base == 0 ? sums[i][j] : result + sums[i][j];
      }
    }
  }
}

void gpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  const dim3 blocks((cols + tile - 1) / tile, (rows + tile - 1) / tile);
  for (int base = 0; base < depth; base += k_tile) {
    product_kernel<<<blocks, threads>>>(a, b, c, rows, cols, depth, base);
  }
}
