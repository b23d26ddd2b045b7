// Each thread computes four neighbouring results of one row, straight from global memory.
#include "gpu_matmul.hpp"

__global__ void matmul_kernel(const float* a, const float4* b, float4* c, int rows, int quads,
                              int depth) {
  const int quad = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || quad >= quads) {
    return;
  }
  float4 sum = make_float4(0, 0, 0, 0);
  for (int k = 0; k < depth; ++k) {
    const float factor = a[row * depth + k];
    const float4 v = b[k * quads + quad];
    sum.x += factor * v.x;
    sum.y += factor * v.y;
    sum.z += factor * v.z;
    sum.w += factor * v.w;
  }
  c[row * quads + quad] = sum;
}

void gpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  const int quads = cols / 4;
  const dim3 threads(16, 16);
  const dim3 blocks((quads + 15) / 16, (rows + 15) / 16);
  matmul_kernel<<<blocks, threads>>>(a, reinterpret_cast<const float4*>(b),
                                     reinterpret_cast<float4*>(c), rows, quads, depth);
}
