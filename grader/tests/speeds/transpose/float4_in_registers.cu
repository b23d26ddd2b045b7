// Each thread transposes 4 x 4 elements in registers, with float4s if all is aligned.
#include <cstdint>

#include "transpose.hpp"

__global__ void transpose_kernel(const float* __restrict__ in, float* __restrict__ out, int rows,
                                 int cols, bool aligned) {
  const int col = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
  const int row = (blockIdx.y * blockDim.y + threadIdx.y) * 4;
  if (row >= rows || col >= cols) {
    return;
  }
  if (!aligned) {
    for (int r = row; r < min(rows, row + 4); ++r) {
      for (int c = col; c < min(cols, col + 4); ++c) {
        out[c * rows + r] = in[r * cols + c];
      }
    }
    return;
  }
  float4 v[4];
  for (int k = 0; k < 4; ++k) {
    v[k] = *reinterpret_cast<const float4*>(in + (row + k) * cols + col);
  }
  auto* to = reinterpret_cast<float4*>(out + col * rows + row);
  to[0] = make_float4(v[0].x, v[1].x, v[2].x, v[3].x);
  to[rows / 4] = make_float4(v[0].y, v[1].y, v[2].y, v[3].y);
  to[rows / 4 * 2] = make_float4(v[0].z, v[1].z, v[2].z, v[3].z);
  to[rows / 4 * 3] = make_float4(v[0].w, v[1].w, v[2].w, v[3].w);
}

void transpose(const float* in, float* out, int rows, int cols) {
  const auto addresses =
      reinterpret_cast<std::uintptr_t>(in) | reinterpret_cast<std::uintptr_t>(out);
  const bool aligned = addresses % 16 == 0 && rows % 4 == 0 && cols % 4 == 0;
  transpose_kernel<<<dim3((cols + 31) / 32, (rows + 127) / 128), dim3(8, 32)>>>(in, out, rows, cols,
                                                                                aligned);
}
