// Shared tiles of 20 x 20, one result a thread, and an inner loop whose bound is not a constant.
#include "gpu_matmul.hpp"

#define T 20

__global__ void tiled(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  __shared__ float a_tile[T][T];
  __shared__ float b_tile[T][T];
  const int tx = threadIdx.x;
  const int ty = threadIdx.y;
  const int row = blockIdx.y * T + ty;
  const int col = blockIdx.x * T + tx;
  float sum = 0;
  for (int first = 0; first < depth; first += T) {
    const int length = min(T, depth - first);
    if (row < rows && tx < length) {
      a_tile[ty][tx] = a[row * depth + first + tx];
    }
    if (col < cols && ty < length) {
      b_tile[ty][tx] = b[(first + ty) * cols + col];
    }
    __syncthreads();
    if (row < rows && col < cols) {
      for (int k = 0; k < length; ++k) {
        sum += a_tile[ty][k] * b_tile[k][tx];
      }
    }
    __syncthreads();
  }
  if (row < rows && col < cols) {
    c[row * cols + col] = sum;
  }
}

void gpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  tiled<<<dim3((cols + T - 1) / T, (rows + T - 1) / T), dim3(T, T)>>>(a, b, c, rows, cols, depth);
}
