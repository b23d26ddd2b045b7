// A fixed grid of 6 x 6 small blocks loops over the tiles, so most SMs have no work.
#include "transpose.hpp"

constexpr int side = 32;

__global__ void walk_tiles(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[side][side + 1];
  const int x = threadIdx.x;
  for (int top = blockIdx.y * side; top < rows; top += gridDim.y * side) {
    for (int left = blockIdx.x * side; left < cols; left += gridDim.x * side) {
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
}

void transpose(const float* in, float* out, int rows, int cols) {
  walk_tiles<<<dim3(6, 6), dim3(side, 8)>>>(in, out, rows, cols);
}
