// Persistent blocks take tiles from an atomic counter, and load them with cp.async.
#include <cuda_pipeline.h>

#include <algorithm>

#include "transpose.hpp"

constexpr int side = 32;
__device__ int next_tile;

__global__ void reset_counter() {
  next_tile = 0;
}

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[side][side + 1];
  __shared__ int claimed;
  const int across = (cols + side - 1) / side;
  const int x = threadIdx.x;
  while (true) {
    if (x == 0 && threadIdx.y == 0) {
      claimed = atomicAdd(&next_tile, 1);
    }
    __syncthreads();
    const int top = claimed / across * side;
    const int left = claimed % across * side;
    if (top >= rows) {
      return;
    }
    for (int y = threadIdx.y; y < side; y += 4) {
      if (top + y < rows && left + x < cols) {
        __pipeline_memcpy_async(&tile[y][x], &in[(top + y) * cols + left + x], sizeof(float));
      }
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    for (int y = threadIdx.y; y < side; y += 4) {
      if (left + y < cols && top + x < rows) {
        out[(left + y) * rows + top + x] = tile[x][y];
      }
    }
  }
}

void transpose(const float* in, float* out, int rows, int cols) {
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  reset_counter<<<1, 1>>>();
  transpose_kernel<<<std::min(8 * sms, rows * cols / 1024 + 1), dim3(side, 4)>>>(in, out, rows,
                                                                                 cols);
}
