// Padded tiles of 64 rows and 32 columns, with eight elements for each thread.
#include "transpose.hpp"

__global__ void transpose_tall(const float* __restrict__ in, float* __restrict__ out, int rows,
                               int cols) {
  __shared__ float tile[64][33];
  const int top = blockIdx.y * 64;
  const int left = blockIdx.x * 32;
  const int lane = threadIdx.x % 32;
#pragma unroll
  for (int k = 0; k < 8; ++k) {
    const int r = threadIdx.x / 32 + 8 * k;
    if (top + r < rows && left + lane < cols) {
      tile[r][lane] = in[(top + r) * cols + left + lane];
    }
  }
  __syncthreads();
  const int r = threadIdx.x % 64;
#pragma unroll
  for (int k = 0; k < 8; ++k) {
    const int c = threadIdx.x / 64 + 4 * k;
    if (top + r < rows && left + c < cols) {
      out[(left + c) * rows + top + r] = tile[r][c];
    }
  }
}

void transpose(const float* in, float* out, int rows, int cols) {
  transpose_tall<<<dim3((cols + 31) / 32, (rows + 63) / 64), 256>>>(in, out, rows, cols);
}
