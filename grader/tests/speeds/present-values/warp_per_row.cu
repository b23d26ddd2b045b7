// A whole warp for each row, so there are more shuffles than loads.
#include "present_values.hpp"

__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(0xFFFFFFFF, value, distance);
  }
  return value;
}

__global__ void value_kernel(const float* cashflows, const float* discounts, float* values,
                             int scenarios, int periods) {
  const int s = blockIdx.x * blockDim.y + threadIdx.y;
  if (s >= scenarios) {
    return;
  }
  float sum = 0;
  for (int t = threadIdx.x; t < periods; t += 32) {
    sum += cashflows[t] * discounts[s * periods + t];
  }
  sum = warp_sum(sum);
  if (threadIdx.x == 0) {
    values[s] = sum;
  }
}

void present_values(const float* cashflows, const float* discounts, float* values, int scenarios,
                    int periods) {
  if (scenarios == 0) {
    return;
  }
  value_kernel<<<(scenarios + 3) / 4, dim3(32, 4)>>>(cashflows, discounts, values, scenarios,
                                                     periods);
}
