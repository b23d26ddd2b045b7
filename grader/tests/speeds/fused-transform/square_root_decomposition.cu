// About the square root of n items each loop over a contiguous range of about that length.
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <cmath>

#include "fused_transform.hpp"

struct DoRange {
  const float* x;
  const float* y;
  float* z;
  int n;
  int length;

  __host__ __device__ void operator()(int range) const {
    for (int i = range * length; i < (range + 1) * length && i < n; i++) {
      z[i] = 2 * x[i] + sinf(y[i]);
    }
  }
};

void twice_plus_sine(const float* x, const float* y, float* z, std::size_t n) {
  int length = (int)std::sqrt((double)n) + 1;
  int ranges = (n + length - 1) / length;
  thrust::counting_iterator<int> zero(0);
  thrust::for_each(thrust::device, zero, zero + ranges, DoRange{x, y, z, (int)n, length});
}
