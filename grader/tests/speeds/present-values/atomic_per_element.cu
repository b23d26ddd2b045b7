// A thread and an atomic addition for each element.
#include "present_values.hpp"

__global__ void value_kernel(const float* cashflows, const float* discounts, float* values, int n,
                             int periods) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    atomicAdd(&values[i / periods], cashflows[i % periods] * discounts[i]);
  }
}

void present_values(const float* cashflows, const float* discounts, float* values, int scenarios,
                    int periods) {
  if (scenarios == 0) {
    return;
  }
  const int n = scenarios * periods;
  cudaMemsetAsync(values, 0, scenarios * sizeof(float));
  value_kernel<<<(n + 255) / 256, 256>>>(cashflows, discounts, values, n, periods);
}
