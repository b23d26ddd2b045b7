// Two lanes for each row, so each load touches 16 cache lines and relies on L1.
#include "present_values.hpp"

__global__ void value_kernel(const float* cashflows, const float* discounts, float* values,
                             int scenarios, int periods) {
  const int s = blockIdx.x * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int t = threadIdx.x; s < scenarios && t < periods; t += 2) {
    sum += cashflows[t] * discounts[s * periods + t];
  }
  sum += __shfl_xor_sync(0xFFFFFFFF, sum, 1);
  if (s < scenarios && threadIdx.x == 0) {
    values[s] = sum;
  }
}

void present_values(const float* cashflows, const float* discounts, float* values, int scenarios,
                    int periods) {
  if (scenarios == 0) {
    return;
  }
  value_kernel<<<(scenarios + 127) / 128, dim3(2, 128)>>>(cashflows, discounts, values, scenarios,
                                                          periods);
}
