// A launch and a wait for each strip of 32 rows.
#include "transpose.hpp"

constexpr int side = 32;

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols, int top) {
  __shared__ float tile[side][side + 1];
  const int left = blockIdx.x * side;
  const int x = threadIdx.x;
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
}

void transpose(const float* in, float* out, int rows, int cols) {
  for (int top = 0; top < rows; top += side) {
    transpose_kernel<<<(cols + side - 1) / side, dim3(side, 8)>>>(in, out, rows, cols, top);
    cudaDeviceSynchronize();
  }
}
