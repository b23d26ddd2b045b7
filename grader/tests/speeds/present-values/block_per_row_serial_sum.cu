// A block for each row stores its products in shared memory, and thread 0 adds them up alone.
#include "present_values.hpp"

__global__ void value_kernel(const float* cashflows, const float* discounts, float* values,
                             int periods) {
  extern __shared__ float products[];
  products[threadIdx.x] = cashflows[threadIdx.x] * discounts[blockIdx.x * periods + threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0) {
    float sum = 0;
    for (int t = 0; t < periods; ++t) {
      sum += products[t];
    }
    values[blockIdx.x] = sum;
  }
}

void present_values(const float* cashflows, const float* discounts, float* values, int scenarios,
                    int periods) {
  if (scenarios > 0) {
    value_kernel<<<scenarios, periods, periods * sizeof(float)>>>(cashflows, discounts, values,
                                                                  periods);
  }
}
