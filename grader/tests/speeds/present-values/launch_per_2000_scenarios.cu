// The host launches and waits for 2,000 scenarios at a time, with 16 lanes for each scenario.
#include <algorithm>

#include "present_values.hpp"

constexpr int batch_size = 2000;

__global__ void batch_values(const float* cashflows, const float* rows, float* values, int count,
                             int periods) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = thread / 16;
  float sum = 0;
  if (row < count) {
    for (int t = thread % 16; t < periods; t += 16) {
      sum += cashflows[t] * rows[row * periods + t];
    }
  }
  for (int d = 8; d > 0; d /= 2) {
    sum += __shfl_down_sync(0xFFFFFFFF, sum, d, 16);
  }
  if (row < count && thread % 16 == 0) {
    values[row] = sum;
  }
}

void present_values(const float* cashflows, const float* discounts, float* values, int scenarios,
                    int periods) {
  for (int first = 0; first < scenarios; first += batch_size) {
    const int count = std::min(batch_size, scenarios - first);
    batch_values<<<(count + 15) / 16, 256>>>(cashflows, discounts + first * periods, values + first,
                                             count, periods);
    cudaDeviceSynchronize();
  }
}
