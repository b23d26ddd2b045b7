// 32,768 workers stride through the arrays, which is too few to hide the latency.
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <cmath>

#include "fused_transform.hpp"

constexpr int workers = 32768;

void twice_plus_sine(const float* x, const float* y, float* z, std::size_t n) {
  thrust::for_each_n(thrust::device, thrust::counting_iterator<int>(0), workers,
                     [=] __host__ __device__(int worker) {
                       for (std::size_t i = worker; i < n; i += workers) {
                         z[i] = 2 * x[i] + std::sin(y[i]);
                       }
                     });
}
