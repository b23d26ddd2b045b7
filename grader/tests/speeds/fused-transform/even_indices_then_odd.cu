// One call, in which the first half of the items take the even indices and the rest the odd ones.
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <cmath>

#include "fused_transform.hpp"

void twice_plus_sine(const float* x, const float* y, float* z, std::size_t n) {
  const std::size_t evens = (n + 1) / 2;
  thrust::counting_iterator<std::size_t> items(0);
  thrust::for_each(thrust::device, items, items + n, [=] __host__ __device__(std::size_t item) {
    const std::size_t i = item < evens ? 2 * item : 2 * (item - evens) + 1;
    z[i] = 2 * x[i] + std::sin(y[i]);
  });
}
