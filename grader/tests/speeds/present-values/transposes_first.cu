// Transposes the matrix into a temporary, so that a thread for each row has coalesced loads.
#include "present_values.hpp"

constexpr int tile = 32;
constexpr int threads = 256;

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  __shared__ float staged[tile][tile + 1];
  const int top = blockIdx.x * tile;
  const int left = blockIdx.y * tile;
  const int x = threadIdx.x;
  for (int y = threadIdx.y; y < tile; y += blockDim.y) {
    if (top + y < rows && left + x < cols) {
      staged[y][x] = in[(top + y) * cols + left + x];
    }
  }
  __syncthreads();
  for (int y = threadIdx.y; y < tile; y += blockDim.y) {
    if (top + x < rows && left + y < cols) {
      out[(left + y) * rows + top + x] = staged[x][y];
    }
  }
}

__global__ void value_kernel(const float* cashflows, const float* transposed, float* values,
                             int scenarios, int periods) {
  const int s = blockIdx.x * threads + threadIdx.x;
  if (s < scenarios) {
    float sum = 0;
    for (int t = 0; t < periods; ++t) {
      sum += cashflows[t] * transposed[t * scenarios + s];
    }
    values[s] = sum;
  }
}

void present_values(const float* cashflows, const float* discounts, float* values, int scenarios,
                    int periods) {
  if (scenarios == 0) {
    return;
  }
  float* transposed = nullptr;
  cudaMalloc(&transposed, sizeof(float) * scenarios * periods);
  const dim3 tiles((scenarios + tile - 1) / tile, (periods + tile - 1) / tile);
  transpose_kernel<<<tiles, dim3(tile, 8)>>>(discounts, transposed, scenarios, periods);
  const int blocks = (scenarios + threads - 1) / threads;
  value_kernel<<<blocks, threads>>>(cashflows, transposed, values, scenarios, periods);
  cudaFree(transposed);
}
