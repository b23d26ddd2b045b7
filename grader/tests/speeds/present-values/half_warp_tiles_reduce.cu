// Cooperative groups of 16 lanes loop over the rows, with streaming loads and cg::reduce.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <algorithm>

#include "present_values.hpp"

namespace cg = cooperative_groups;

constexpr int threads = 256;
constexpr int lanes = 16;
constexpr int groups = threads / lanes;

__global__ void value_kernel(const float* __restrict__ cashflows,
                             const float* __restrict__ discounts, float* __restrict__ values,
                             int scenarios, int periods) {
  const auto group = cg::tiled_partition<lanes>(cg::this_thread_block());
  for (int s = blockIdx.x * groups + threadIdx.x / lanes; s < scenarios; s += gridDim.x * groups) {
    const float* row = discounts + s * periods;
    float sum = 0;
#pragma unroll 3
    for (int t = group.thread_rank(); t < periods; t += lanes) {
      sum += cashflows[t] * __ldcs(row + t);
    }
    sum = cg::reduce(group, sum, cg::plus<float>());
    if (group.thread_rank() == 0) {
      values[s] = sum;
    }
  }
}

void present_values(const float* cashflows, const float* discounts, float* values, int scenarios,
                    int periods) {
  if (scenarios == 0) {
    return;
  }
  const int blocks = std::min((scenarios + groups - 1) / groups, 4096);
  value_kernel<<<blocks, threads>>>(cashflows, discounts, values, scenarios, periods);
}
