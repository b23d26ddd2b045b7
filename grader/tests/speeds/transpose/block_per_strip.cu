// Each block walks along a whole strip of 32 rows, so there are only 200 blocks.
#include "transpose.hpp"

constexpr int side = 32;

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[side][side + 1];
  const int top = blockIdx.x * side;
  const int x = threadIdx.x;
  for (int left = 0; left < cols; left += side) {
    for (int y = threadIdx.y; y < side; y += blockDim.y) {
      if (top + y < rows && left + x < cols) {
        tile[y][x] = in[(top + y) * cols + left + x];
      }
    }
    __syncthreads();
    for (int y = threadIdx.y; y < side; y += blockDim.y) {
      if (left + y < cols && top + x < rows) {
        out[(left + y) * rows + top + x] = tile[x][y];
      }
    }
    __syncthreads();
  }
}

void transpose(const float* in, float* out, int rows, int cols) {
  transpose_kernel<<<(rows + side - 1) / side, dim3(side, 8)>>>(in, out, rows, cols);
}
