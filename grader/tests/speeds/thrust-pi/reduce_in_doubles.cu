// Reduces a transform iterator that gives 1.0 for a hit and 0.0 for a miss, in double precision.
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>

#include "thrust_pi.hpp"

struct Score {
  std::uint64_t seed;

  __host__ __device__ double operator()(std::int64_t dart) const {
    return is_hit(draw(seed, dart)) ? 1.0 : 0.0;
  }
};

std::int64_t count_hits(std::uint64_t seed, std::int64_t first, std::int64_t darts) {
  const auto scores =
      thrust::make_transform_iterator(thrust::counting_iterator<std::int64_t>(first), Score{seed});
  return static_cast<std::int64_t>(thrust::reduce(thrust::device, scores, scores + darts, 0.0));
}
