// Four lanes for each row, each of which adds its sum to the result with an atomic.
#include "present_values.hpp"

__global__ void value_kernel(const float* cashflows, const float* discounts, float* values,
                             int scenarios, int periods) {
  const int s = blockIdx.x * blockDim.y + threadIdx.y;
  if (s >= scenarios) {
    return;
  }
  float sum = 0;
  for (int t = threadIdx.x; t < periods; t += 4) {
    sum += cashflows[t] * discounts[s * periods + t];
  }
  atomicAdd(&values[s], sum);
}

void present_values(const float* cashflows, const float* discounts, float* values, int scenarios,
                    int periods) {
  if (scenarios == 0) {
    return;
  }
  cudaMemset(values, 0, scenarios * sizeof(float));
  value_kernel<<<(scenarios + 255) / 256, dim3(4, 256)>>>(cashflows, discounts, values, scenarios,
                                                          periods);
}
