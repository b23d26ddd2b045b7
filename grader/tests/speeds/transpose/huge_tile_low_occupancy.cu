// A tile of 37 KB for a block of 64 threads leaves about 12 warps on an SM.
#include "transpose.hpp"

constexpr int side = 96;

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[side][side + 1];
  const int row0 = blockIdx.y * side, col0 = blockIdx.x * side;
  for (int y = threadIdx.y; y < side && row0 + y < rows; y += blockDim.y) {
    for (int x = threadIdx.x; x < side && col0 + x < cols; x += blockDim.x) {
      tile[y][x] = in[(row0 + y) * cols + col0 + x];
    }
  }
  __syncthreads();
  for (int y = threadIdx.y; y < side && col0 + y < cols; y += blockDim.y) {
    for (int x = threadIdx.x; x < side && row0 + x < rows; x += blockDim.x) {
      out[(col0 + y) * rows + row0 + x] = tile[x][y];
    }
  }
}

void transpose(const float* in, float* out, int rows, int cols) {
  const dim3 blocks((cols + side - 1) / side, (rows + side - 1) / side);
  transpose_kernel<<<blocks, dim3(32, 2)>>>(in, out, rows, cols);
}
