// A warp works on four rows at once, so each cash flow is loaded once for four products.
#include "present_values.hpp"

constexpr int warps = 8;
constexpr int rows_per_warp = 4;

__global__ void value_kernel(const float* __restrict__ cashflows,
                             const float* __restrict__ discounts, float* __restrict__ values,
                             int scenarios, int periods) {
  const int first = (blockIdx.x * warps + threadIdx.y) * rows_per_warp;
  float sums[rows_per_warp] = {};
  for (int t = threadIdx.x; t < periods; t += 32) {
    const float cashflow = cashflows[t];
#pragma unroll
    for (int r = 0; r < rows_per_warp; ++r) {
      if (first + r < scenarios) {
        sums[r] += cashflow * discounts[(first + r) * periods + t];
      }
    }
  }
#pragma unroll
  for (int r = 0; r < rows_per_warp; ++r) {
    for (int distance = 16; distance > 0; distance /= 2) {
      sums[r] += __shfl_xor_sync(0xFFFFFFFF, sums[r], distance);
    }
    if (threadIdx.x == 0 && first + r < scenarios) {
      values[first + r] = sums[r];
    }
  }
}

void present_values(const float* cashflows, const float* discounts, float* values, int scenarios,
                    int periods) {
  if (scenarios == 0) {
    return;
  }
  const int rows_per_block = warps * rows_per_warp;
  const int blocks = (scenarios + rows_per_block - 1) / rows_per_block;
  value_kernel<<<blocks, dim3(32, warps)>>>(cashflows, discounts, values, scenarios, periods);
}
