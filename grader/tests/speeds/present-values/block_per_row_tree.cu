// A block of 256 threads for each row, with a tree in shared memory.
#include "present_values.hpp"

constexpr int threads = 256;

// Every thread of the block calls this, and gets the sum.
__device__ float block_sum(float value) {
  __shared__ float sums[threads];
  sums[threadIdx.x] = value;
  __syncthreads();
  for (int half = threads / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) {
      sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    __syncthreads();
  }
  const float total = sums[0];
  __syncthreads();
  return total;
}

__global__ void value_kernel(const float* cashflows, const float* discounts, float* values,
                             int scenarios, int periods) {
  const int s = blockIdx.x;
  float sum = 0;
  for (int t = threadIdx.x; t < periods; t += threads) {
    sum += cashflows[t] * discounts[s * periods + t];
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) {
    values[s] = sum;
  }
}

void present_values(const float* cashflows, const float* discounts, float* values, int scenarios,
                    int periods) {
  if (scenarios == 0) {
    return;
  }
  value_kernel<<<scenarios, threads>>>(cashflows, discounts, values, scenarios, periods);
}
