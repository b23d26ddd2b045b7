// Each thread copies one whole row of the input, so there are only 6,400 threads.
#include "transpose.hpp"

constexpr int threads = 64;

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  const int row = blockIdx.x * threads + threadIdx.x;
  if (row >= rows) {
    return;
  }
  for (int col = 0; col < cols; ++col) {
    out[col * rows + row] = in[row * cols + col];
  }
}

void transpose(const float* in, float* out, int rows, int cols) {
  transpose_kernel<<<(rows + threads - 1) / threads, threads>>>(in, out, rows, cols);
}
