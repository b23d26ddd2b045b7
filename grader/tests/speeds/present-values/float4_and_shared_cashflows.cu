// Eight lanes for each row load float4s if they can, with the cash flows in shared memory.
#include <cstdint>

#include "present_values.hpp"

__global__ void value_kernel(const float* __restrict__ cashflows,
                             const float* __restrict__ discounts, float* __restrict__ values,
                             int scenarios, int periods) {
  __shared__ __align__(16) float flows[1000];
  for (int t = threadIdx.x; t < periods; t += blockDim.x) {
    flows[t] = cashflows[t];
  }
  __syncthreads();
  const int s = blockIdx.x * 32 + threadIdx.x / 8;
  const int place = threadIdx.x % 8;
  float sum = 0;
  if (s < scenarios) {
    const float* row = discounts + s * periods;
    const int fours = reinterpret_cast<std::uintptr_t>(row) % 16 == 0 ? periods / 4 : 0;
    for (int k = place; k < fours; k += 8) {
      const float4 d = reinterpret_cast<const float4*>(row)[k];
      const float4 c = reinterpret_cast<const float4*>(flows)[k];
      sum += c.x * d.x + c.y * d.y + c.z * d.z + c.w * d.w;
    }
    for (int t = 4 * fours + place; t < periods; t += 8) {
      sum += flows[t] * row[t];
    }
  }
  for (int distance = 4; distance > 0; distance /= 2) {
    sum += __shfl_xor_sync(0xFFFFFFFF, sum, distance);
  }
  if (s < scenarios && place == 0) {
    values[s] = sum;
  }
}

void present_values(const float* cashflows, const float* discounts, float* values, int scenarios,
                    int periods) {
  if (scenarios == 0) {
    return;
  }
  value_kernel<<<(scenarios + 31) / 32, 256>>>(cashflows, discounts, values, scenarios, periods);
}
