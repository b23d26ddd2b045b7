// A warp takes a scenario, and reduces each group of 32 products before it loads the next group.
#include "present_values.hpp"

__global__ void value_kernel(const float* cashflows, const float* discounts, float* values,
                             int scenarios, int periods) {
  int s = blockIdx.x * 16 + threadIdx.x / 32;
  int lane = threadIdx.x % 32;
  if (s >= scenarios) {
    return;
  }
  float value = 0;
  for (int start = 0; start < periods; start += 32) {
    int t = start + lane;
    float term = t < periods ? cashflows[t] * discounts[s * periods + t] : 0;
    for (int d = 16; d > 0; d /= 2) {
      term += __shfl_down_sync(0xFFFFFFFF, term, d);
    }
    value += term;
  }
  if (lane == 0) {
    values[s] = value;
  }
}

void present_values(const float* cashflows, const float* discounts, float* values, int scenarios,
                    int periods) {
  if (scenarios != 0) {
    value_kernel<<<(scenarios + 15) / 16, 512>>>(cashflows, discounts, values, scenarios, periods);
  }
}
