// The warps of 120 blocks loop over the rows, and add in double precision.
#include "present_values.hpp"

__device__ double warp_sum(double value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(0xFFFFFFFF, value, distance);
  }
  return value;
}

__global__ void value_kernel(const float* cashflows, const float* discounts, float* values,
                             int scenarios, int periods) {
  for (int s = blockIdx.x * blockDim.y + threadIdx.y; s < scenarios; s += gridDim.x * blockDim.y) {
    double sum = 0;
    for (int t = threadIdx.x; t < periods; t += 32) {
      sum += static_cast<double>(cashflows[t]) * discounts[s * periods + t];
    }
    sum = warp_sum(sum);
    if (threadIdx.x == 0) {
      values[s] = static_cast<float>(sum);
    }
  }
}

void present_values(const float* cashflows, const float* discounts, float* values, int scenarios,
                    int periods) {
  if (scenarios == 0) {
    return;
  }
  value_kernel<<<120, dim3(32, 16)>>>(cashflows, discounts, values, scenarios, periods);
}
