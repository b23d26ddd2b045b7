// Loads a tile into shared memory, but each thread stores what it loaded, so stores stay strided.
#include "transpose.hpp"

constexpr int side = 32;
constexpr int block_rows = 8;

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[side][side + 1];
  const int first_row = blockIdx.y * side;
  const int col = blockIdx.x * side + threadIdx.x;
  for (int y = threadIdx.y; y < side; y += block_rows) {
    if (first_row + y < rows && col < cols) {
      tile[y][threadIdx.x] = in[(first_row + y) * cols + col];
    }
  }
  __syncthreads();
  for (int y = threadIdx.y; y < side; y += block_rows) {
    if (first_row + y < rows && col < cols) {
      out[col * rows + first_row + y] = tile[y][threadIdx.x];
    }
  }
}

void transpose(const float* in, float* out, int rows, int cols) {
  const dim3 blocks((cols + side - 1) / side, (rows + side - 1) / side);
  transpose_kernel<<<blocks, dim3(side, block_rows)>>>(in, out, rows, cols);
}
