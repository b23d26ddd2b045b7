// Stages products in padded tiles of 32 x 32, as in a transpose, and one warp adds up the rows.
#include "present_values.hpp"

constexpr int tile = 32;
constexpr int warps = 8;

__global__ void value_kernel(const float* cashflows, const float* discounts, float* values,
                             int scenarios, int periods) {
  __shared__ float products[tile][tile + 1];
  const int top = blockIdx.x * tile;
  float sum = 0;
  for (int left = 0; left < periods; left += tile) {
    const int t = left + threadIdx.x;
    for (int r = threadIdx.y; r < tile; r += warps) {
      const bool inside = top + r < scenarios && t < periods;
      products[r][threadIdx.x] = inside ? cashflows[t] * discounts[(top + r) * periods + t] : 0;
    }
    __syncthreads();
    if (threadIdx.y == 0) {
      for (int j = 0; j < tile; ++j) {
        sum += products[threadIdx.x][j];
      }
    }
    __syncthreads();
  }
  if (threadIdx.y == 0 && top + threadIdx.x < scenarios) {
    values[top + threadIdx.x] = sum;
  }
}

void present_values(const float* cashflows, const float* discounts, float* values, int scenarios,
                    int periods) {
  if (scenarios == 0) {
    return;
  }
  const int blocks = (scenarios + tile - 1) / tile;
  value_kernel<<<blocks, dim3(tile, warps)>>>(cashflows, discounts, values, scenarios, periods);
}
