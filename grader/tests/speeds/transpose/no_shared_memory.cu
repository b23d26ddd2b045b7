// No shared memory: blocks of 16 x 16 store along rows, and the caches serve the loads.
#include "transpose.hpp"

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  const int row = blockIdx.x * 16 + threadIdx.x;
  const int col = blockIdx.y * 16 + threadIdx.y;
  if (row < rows && col < cols) {
    out[col * rows + row] = __ldg(&in[row * cols + col]);
  }
}

void transpose(const float* in, float* out, int rows, int cols) {
  transpose_kernel<<<dim3((rows + 15) / 16, (cols + 15) / 16), dim3(16, 16)>>>(in, out, rows, cols);
}
