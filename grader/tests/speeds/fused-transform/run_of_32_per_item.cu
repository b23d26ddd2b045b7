// Each item is a loop over 32 consecutive elements, so no access is coalesced.
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <cmath>

#include "fused_transform.hpp"

void twice_plus_sine(const float* x, const float* y, float* z, std::size_t n) {
  thrust::for_each_n(thrust::device, thrust::counting_iterator<std::size_t>(0), (n + 31) / 32,
                     [=] __host__ __device__(std::size_t item) {
                       for (std::size_t i = 32 * item; i < 32 * item + 32 && i < n; ++i) {
                         z[i] = 2 * x[i] + std::sin(y[i]);
                       }
                     });
}
