// Stores all products in a temporary, with 64-bit remainders, and adds the rows in a second kernel.
#include "present_values.hpp"

__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(0xFFFFFFFF, value, distance);
  }
  return value;
}

__global__ void product_kernel(const float* cashflows, const float* discounts, float* products,
                               std::size_t n, std::size_t periods) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) {
    products[i] = cashflows[i % periods] * discounts[i];
  }
}

__global__ void sum_kernel(const float* products, float* values, int scenarios, int periods) {
  const int s = blockIdx.x * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int t = threadIdx.x; s < scenarios && t < periods; t += 32) {
    sum += products[s * periods + t];
  }
  sum = warp_sum(sum);
  if (s < scenarios && threadIdx.x == 0) {
    values[s] = sum;
  }
}

void present_values(const float* cashflows, const float* discounts, float* values, int scenarios,
                    int periods) {
  if (scenarios == 0) {
    return;
  }
  const std::size_t n = static_cast<std::size_t>(scenarios) * periods;
  float* products = nullptr;
  cudaMalloc(&products, n * sizeof(float));
  product_kernel<<<(n + 255) / 256, 256>>>(cashflows, discounts, products, n, periods);
  sum_kernel<<<(scenarios + 7) / 8, dim3(32, 8)>>>(products, values, scenarios, periods);
  cudaFree(products);
}
