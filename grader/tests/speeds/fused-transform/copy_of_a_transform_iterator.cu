// The formula is a transform iterator over the indices, and thrust::copy stores its values.
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cmath>

#include "fused_transform.hpp"

struct Formula {
  const float* x;
  const float* y;

  __host__ __device__ float operator()(int i) const { return 2 * x[i] + std::sin(y[i]); }
};

void twice_plus_sine(const float* x, const float* y, float* z, std::size_t n) {
  const auto values =
      thrust::make_transform_iterator(thrust::counting_iterator<int>(0), Formula{x, y});
  thrust::copy(thrust::device, values, values + n, z);
}
