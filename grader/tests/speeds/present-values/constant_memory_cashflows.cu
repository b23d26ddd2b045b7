// Keeps the cash flows in constant memory, where the lanes' different addresses serialize.
#include <cooperative_groups.h>

#include "present_values.hpp"

namespace cg = cooperative_groups;

__constant__ float flows[1000];

__global__ void value_kernel(const float* __restrict__ discounts, float* __restrict__ values,
                             int scenarios, int periods) {
  const auto group = cg::tiled_partition<16>(cg::this_thread_block());
  const int s = blockIdx.x * 16 + threadIdx.x / 16;
  float sum = 0;
  for (int t = group.thread_rank(); s < scenarios && t < periods; t += 16) {
    sum += flows[t] * discounts[s * periods + t];
  }
  for (int distance = 8; distance > 0; distance /= 2) {
    sum += group.shfl_down(sum, distance);
  }
  if (s < scenarios && group.thread_rank() == 0) {
    values[s] = sum;
  }
}

void present_values(const float* cashflows, const float* discounts, float* values, int scenarios,
                    int periods) {
  if (scenarios == 0) {
    return;
  }
  cudaMemcpyToSymbolAsync(flows, cashflows, periods * sizeof(float), 0, cudaMemcpyDeviceToDevice);
  value_kernel<<<(scenarios + 15) / 16, 256>>>(discounts, values, scenarios, periods);
}
