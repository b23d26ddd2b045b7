// Tiles of 16 x 16 with no padding, and one element for each thread.
#include "transpose.hpp"

constexpr int side = 16;

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[side][side];
  const int row = blockIdx.y * side + threadIdx.y;
  const int col = blockIdx.x * side + threadIdx.x;
  if (row < rows && col < cols) {
    tile[threadIdx.y][threadIdx.x] = in[row * cols + col];
  }
  __syncthreads();
  const int out_row = blockIdx.x * side + threadIdx.y;
  const int out_col = blockIdx.y * side + threadIdx.x;
  if (out_row < cols && out_col < rows) {
    out[out_row * rows + out_col] = tile[threadIdx.x][threadIdx.y];
  }
}

void transpose(const float* in, float* out, int rows, int cols) {
  const dim3 blocks((cols + side - 1) / side, (rows + side - 1) / side);
  transpose_kernel<<<blocks, dim3(side, side)>>>(in, out, rows, cols);
}
