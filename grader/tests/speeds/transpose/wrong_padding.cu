// Pads the tile by 16 floats, which leaves 16-way bank conflicts.
#include "transpose.hpp"

constexpr int side = 32;

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[side][side + 16];
  const int top = blockIdx.y * side;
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
  const dim3 blocks((cols + side - 1) / side, (rows + side - 1) / side);
  transpose_kernel<<<blocks, dim3(side, 8)>>>(in, out, rows, cols);
}
