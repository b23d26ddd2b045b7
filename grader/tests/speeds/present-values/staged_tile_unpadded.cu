// Stages rows in shared memory for a thread each, with 32-way bank conflicts.
#include "present_values.hpp"

constexpr int rows = 128;

__global__ void value_kernel(const float* cashflows, const float* discounts, float* values,
                             int scenarios, int periods) {
  __shared__ float tile[rows][32];
  const int first = blockIdx.x * rows;
  float sum = 0;
  for (int start = 0; start < periods; start += 32) {
    const int t = start + threadIdx.x % 32;
    for (int row = threadIdx.x / 32; row < rows; row += rows / 32) {
      const bool inside = first + row < scenarios && t < periods;
      tile[row][threadIdx.x % 32] = inside ? discounts[(first + row) * periods + t] : 0;
    }
    __syncthreads();
    for (int k = 0; k < min(32, periods - start); ++k) {
      sum += cashflows[start + k] * tile[threadIdx.x][k];
    }
    __syncthreads();
  }
  if (first + threadIdx.x < scenarios) {
    values[first + threadIdx.x] = sum;
  }
}

void present_values(const float* cashflows, const float* discounts, float* values, int scenarios,
                    int periods) {
  if (scenarios == 0) {
    return;
  }
  value_kernel<<<(scenarios + rows - 1) / rows, rows>>>(cashflows, discounts, values, scenarios,
                                                        periods);
}
