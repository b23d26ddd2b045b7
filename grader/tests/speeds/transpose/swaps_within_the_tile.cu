// The threads above the diagonal transpose the shared tile in place, between two barriers.
#include "transpose.hpp"

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[32][33];
  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int row = blockIdx.y * 32 + ty;
  int col = blockIdx.x * 32 + tx;
  tile[ty][tx] = row < rows && col < cols ? in[row * cols + col] : 0;
  __syncthreads();
  if (tx > ty) {
    float upper = tile[ty][tx];
    tile[ty][tx] = tile[tx][ty];
    tile[tx][ty] = upper;
  }
  __syncthreads();
  row = blockIdx.x * 32 + ty;
  col = blockIdx.y * 32 + tx;
  if (row < cols && col < rows) {
    out[row * rows + col] = tile[ty][tx];
  }
}

void transpose(const float* in, float* out, int rows, int cols) {
  dim3 grid((cols + 31) / 32, (rows + 31) / 32);
  transpose_kernel<<<grid, dim3(32, 32)>>>(in, out, rows, cols);
}
