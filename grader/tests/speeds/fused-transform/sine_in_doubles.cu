// Converts to double for the sine.
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include <cmath>

#include "fused_transform.hpp"

void twice_plus_sine(const float* x, const float* y, float* z, std::size_t n) {
  thrust::transform(thrust::device, x, x + n, y, z, [=] __host__ __device__(float a, float b) {
    return static_cast<float>(2.0 * a + std::sin(static_cast<double>(b)));
  });
}
