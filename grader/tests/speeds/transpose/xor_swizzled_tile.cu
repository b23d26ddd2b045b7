// A tile of 32 x 32 with an XOR swizzle instead of padding, and eight elements for each thread.
#include "transpose.hpp"

constexpr int side = 32;
constexpr int block_rows = 4;

__global__ void transpose_kernel(const float* __restrict__ in, float* __restrict__ out, int rows,
                                 int cols) {
  __shared__ float tile[side][side];
  const int first_row = blockIdx.y * side;
  const int first_col = blockIdx.x * side;
  const int x = threadIdx.x;
#pragma unroll
  for (int step = 0; step < side; step += block_rows) {
    const int y = step + threadIdx.y;
    if (first_row + y < rows && first_col + x < cols) {
      tile[y][x ^ y] = in[(first_row + y) * cols + first_col + x];
    }
  }
  __syncthreads();
#pragma unroll
  for (int step = 0; step < side; step += block_rows) {
    const int y = step + threadIdx.y;
    if (first_col + y < cols && first_row + x < rows) {
      out[(first_col + y) * rows + first_row + x] = tile[x][x ^ y];
    }
  }
}

void transpose(const float* in, float* out, int rows, int cols) {
  const dim3 blocks((cols + side - 1) / side, (rows + side - 1) / side);
  transpose_kernel<<<blocks, dim3(side, block_rows)>>>(in, out, rows, cols);
}
