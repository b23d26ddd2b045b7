// Tiles of 128 x 64 with a K tile of 32, float4 loads, and a register tile of 8 x 4.
#include "gpu_matmul.hpp"

constexpr int BM = 128;
constexpr int BN = 64;
constexpr int BK = 32;

__device__ float4 load4(const float* m, int row, int col, int rows, int cols) {
  if (row < rows && col < cols) {
    return *reinterpret_cast<const float4*>(m + row * cols + col);
  }
  return make_float4(0, 0, 0, 0);
}

__global__ void __launch_bounds__(256)
    gemm(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  __shared__ float4 as[BM][BK / 4];
  __shared__ float4 bs[BK][BN / 4];
  const int t = threadIdx.x;
  const int tx = t % 16;
  const int ty = t / 16;
  const int top = blockIdx.y * BM;
  const int left = blockIdx.x * BN;
  float4 acc[8] = {};
  for (int k0 = 0; k0 < depth; k0 += BK) {
#pragma unroll
    for (int p = 0; p < 4; ++p) {
      as[t / 8 + 32 * p][t % 8] = load4(a, top + t / 8 + 32 * p, k0 + t % 8 * 4, rows, depth);
    }
#pragma unroll
    for (int p = 0; p < 2; ++p) {
      bs[ty + 16 * p][tx] = load4(b, k0 + ty + 16 * p, left + 4 * tx, depth, cols);
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < BK / 4; ++k) {
#pragma unroll
      for (int i = 0; i < 8; ++i) {
        const float4 u = as[ty + 16 * i][k];
        const float factors[4] = {u.x, u.y, u.z, u.w};
#pragma unroll
        for (int j = 0; j < 4; ++j) {
          const float4 v = bs[4 * k + j][tx];
          acc[i].x += factors[j] * v.x;
          acc[i].y += factors[j] * v.y;
          acc[i].z += factors[j] * v.z;
          acc[i].w += factors[j] * v.w;
        }
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const int row = top + ty + 16 * i;
    if (row < rows && left + 4 * tx < cols) {
      *reinterpret_cast<float4*>(c + row * cols + left + 4 * tx) = acc[i];
    }
  }
}

void gpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  gemm<<<dim3((cols + BN - 1) / BN, (rows + BM - 1) / BM), 256>>>(a, b, c, rows, cols, depth);
}
