// Shared tiles of 32 x 32, in which each of 16 x 16 threads computes a 2 x 2 register tile.
#include "gpu_matmul.hpp"

__global__ void matmul_kernel(const float* A, const float* B, float* C, int M, int N, int K) {
  __shared__ float sA[32][32];
  __shared__ float sB[32][32];
  int x = 2 * threadIdx.x;
  int y = 2 * threadIdx.y;
  int row = blockIdx.y * 32 + y;
  int col = blockIdx.x * 32 + x;
  float c00 = 0;
  float c01 = 0;
  float c10 = 0;
  float c11 = 0;
  for (int start = 0; start < K; start += 32) {
    for (int i = 0; i < 2; i++) {
      for (int j = 0; j < 2; j++) {
        sA[y + i][x + j] = row < M && start + x < K ? A[(row + i) * K + start + x + j] : 0;
        sB[y + i][x + j] = start + y < K && col < N ? B[(start + y + i) * N + col + j] : 0;
      }
    }
    __syncthreads();
    for (int k = 0; k < 32; k++) {
      c00 += sA[y][k] * sB[k][x];
      c01 += sA[y][k] * sB[k][x + 1];
      c10 += sA[y + 1][k] * sB[k][x];
      c11 += sA[y + 1][k] * sB[k][x + 1];
    }
    __syncthreads();
  }
  if (row < M && col < N) {
    C[row * N + col] = c00;
    C[row * N + col + 1] = c01;
    C[(row + 1) * N + col] = c10;
    C[(row + 1) * N + col + 1] = c11;
  }
}

void gpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  dim3 grid((cols + 31) / 32, (rows + 31) / 32);
  matmul_kernel<<<grid, dim3(16, 16)>>>(a, b, c, rows, cols, depth);
}
