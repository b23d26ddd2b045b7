// Each item of a for_each_n computes four consecutive elements, with scalar loads and stores.
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <cmath>

#include "fused_transform.hpp"

struct FourResults {
  const float* x;
  const float* y;
  float* z;
  std::size_t n;

  __host__ __device__ void operator()(std::size_t item) const {
    for (int k = 0; k < 4; ++k) {
      const std::size_t i = 4 * item + k;
      if (i < n) {
        z[i] = 2 * x[i] + std::sin(y[i]);
      }
    }
  }
};

void twice_plus_sine(const float* x, const float* y, float* z, std::size_t n) {
  thrust::for_each_n(thrust::device, thrust::counting_iterator<std::size_t>(0), (n + 3) / 4,
                     FourResults{x, y, z, n});
}
