// Eight lanes take two scenarios at once, so each loaded cash flow is used twice.
#include "present_values.hpp"

__global__ void two_rows(const float* __restrict__ cash, const float* __restrict__ discounts,
                         float* values, int scenarios, int periods) {
  const int s = 2 * (blockIdx.x * blockDim.y + threadIdx.y);
  const float* upper = discounts + min(s, scenarios - 1) * periods;
  const float* lower = discounts + min(s + 1, scenarios - 1) * periods;
  float a = 0;
  float b = 0;
#pragma unroll 4
  for (int t = threadIdx.x; t < periods; t += 8) {
    a += cash[t] * upper[t];
    b += cash[t] * lower[t];
  }
  for (int d = 4; d > 0; d /= 2) {
    a += __shfl_xor_sync(0xFFFFFFFF, a, d);
    b += __shfl_xor_sync(0xFFFFFFFF, b, d);
  }
  if (threadIdx.x < 2 && s + threadIdx.x < scenarios) {
    values[s + threadIdx.x] = threadIdx.x == 0 ? a : b;
  }
}

void present_values(const float* cashflows, const float* discounts, float* values, int scenarios,
                    int periods) {
  if (scenarios > 0) {
    two_rows<<<(scenarios + 31) / 32, dim3(8, 16)>>>(cashflows, discounts, values, scenarios,
                                                     periods);
  }
}
