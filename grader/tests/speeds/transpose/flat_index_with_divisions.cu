// A grid-stride loop over tiles of 4 x 8, with 64-bit divisions and stores of half a sector.
#include <algorithm>

#include "transpose.hpp"

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  const std::size_t across = (cols + 7) / 8;
  const std::size_t down = (rows + 3) / 4;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < across * down * 32;
       i += stride) {
    const int row = i / 32 / across * 4 + i % 32 / 8;
    const int col = i / 32 % across * 8 + i % 8;
    if (row < rows && col < cols) {
      out[col * rows + row] = in[row * cols + col];
    }
  }
}

void transpose(const float* in, float* out, int rows, int cols) {
  transpose_kernel<<<std::min(rows * cols / 256 + 1, 1024), 256>>>(in, out, rows, cols);
}
