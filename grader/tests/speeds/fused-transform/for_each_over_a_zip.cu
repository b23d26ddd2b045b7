// Uses for_each on a zip iterator instead of transform.
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/tuple.h>

#include <cmath>

#include "fused_transform.hpp"

struct Formula {
  template <typename Tuple>
  __host__ __device__ void operator()(Tuple items) const {
    thrust::get<2>(items) = 2 * thrust::get<0>(items) + std::sin(thrust::get<1>(items));
  }
};

void twice_plus_sine(const float* x, const float* y, float* z, std::size_t n) {
  const auto first = thrust::make_zip_iterator(thrust::make_tuple(x, y, z));
  thrust::for_each(thrust::device, first, first + n, Formula());
}
