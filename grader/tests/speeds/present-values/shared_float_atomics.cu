// A block reads 64 rows as a flat array, divides to find the row, and adds with shared atomics.
#include "present_values.hpp"

constexpr int rows = 64;

__global__ void value_kernel(const float* cashflows, const float* discounts, float* values,
                             int scenarios, int periods) {
  __shared__ float sums[rows];
  const int first = blockIdx.x * rows;
  const int count = min(rows, scenarios - first);
  if (threadIdx.x < rows) {
    sums[threadIdx.x] = 0;
  }
  __syncthreads();
  for (int k = threadIdx.x; k < count * periods; k += blockDim.x) {
    atomicAdd(&sums[k / periods], cashflows[k % periods] * discounts[first * periods + k]);
  }
  __syncthreads();
  if (threadIdx.x < count) {
    values[first + threadIdx.x] = sums[threadIdx.x];
  }
}

void present_values(const float* cashflows, const float* discounts, float* values, int scenarios,
                    int periods) {
  if (scenarios == 0) {
    return;
  }
  value_kernel<<<(scenarios + rows - 1) / rows, 256>>>(cashflows, discounts, values, scenarios,
                                                       periods);
}
