// No shared memory: each thread loads float4s for its 4 x 4 results through L1.
#include "gpu_matmul.hpp"

constexpr int tile = 64;

__global__ void product_kernel(const float* __restrict__ a, const float* __restrict__ b,
                               float* __restrict__ c, int rows, int cols, int depth) {
  const int row = blockIdx.y * tile + threadIdx.y * 4;
  const int col = blockIdx.x * tile + threadIdx.x * 4;
  if (row >= rows || col >= cols) {
    return;
  }
  float4 sums[4] = {};
  for (int k = 0; k < depth; k += 4) {
    float4 right[4];
    for (int j = 0; j < 4; ++j) {
      right[j] = *reinterpret_cast<const float4*>(b + (k + j) * cols + col);
    }
    for (int i = 0; i < 4; ++i) {
      const float4 four = *reinterpret_cast<const float4*>(a + (row + i) * depth + k);
      const float left[] = {four.x, four.y, four.z, four.w};
      for (int j = 0; j < 4; ++j) {
        sums[i].x += left[j] * right[j].x;
        sums[i].y += left[j] * right[j].y;
        sums[i].z += left[j] * right[j].z;
        sums[i].w += left[j] * right[j].w;
      }
    }
  }
  for (int i = 0; i < 4; ++i) {
    *reinterpret_cast<float4*>(c + (row + i) * cols + col) = sums[i];
  }
}

void gpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  const dim3 blocks((cols + tile - 1) / tile, (rows + tile - 1) / tile);
  product_kernel<<<blocks, dim3(16, 16)>>>(a, b, c, rows, cols, depth);
}
