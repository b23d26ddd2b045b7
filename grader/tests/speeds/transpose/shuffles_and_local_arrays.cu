// A warp transposes 32 x 32 elements by shuffles, with arrays that end up in local memory.
#include "transpose.hpp"

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  const int lane = threadIdx.x;
  const int top = (blockIdx.y * blockDim.y + threadIdx.y) * 32;
  const int left = blockIdx.x * 32;
  float column[32];
  for (int k = 0; k < 32; ++k) {
    column[k] = top + k < rows && left + lane < cols ? in[(top + k) * cols + left + lane] : 0;
  }
  float row[32];
  for (int k = 0; k < 32; ++k) {
    row[lane ^ k] = __shfl_xor_sync(0xFFFFFFFF, column[lane ^ k], k);
  }
  for (int k = 0; k < 32; ++k) {
    if (left + k < cols && top + lane < rows) {
      out[(left + k) * rows + top + lane] = row[k];
    }
  }
}

void transpose(const float* in, float* out, int rows, int cols) {
  transpose_kernel<<<dim3((cols + 31) / 32, (rows + 127) / 128), dim3(32, 4)>>>(in, out, rows,
                                                                                cols);
}
