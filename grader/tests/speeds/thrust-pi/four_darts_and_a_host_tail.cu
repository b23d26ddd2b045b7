// Each item of a transform_reduce throws four darts. The host throws the last three or fewer.
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform_reduce.h>

#include "thrust_pi.hpp"

struct FourDarts {
  std::uint64_t seed;
  std::int64_t first;

  __host__ __device__ std::int64_t operator()(std::int64_t group) const {
    int hits = 0;
    for (int k = 0; k < 4; ++k) {
      hits += is_hit(draw(seed, first + 4 * group + k));
    }
    return hits;
  }
};

std::int64_t count_hits(std::uint64_t seed, std::int64_t first, std::int64_t darts) {
  const thrust::counting_iterator<std::int64_t> groups(0);
  std::int64_t hits =
      thrust::transform_reduce(thrust::device, groups, groups + darts / 4, FourDarts{seed, first},
                               std::int64_t{0}, thrust::plus<std::int64_t>());
  for (std::int64_t k = darts / 4 * 4; k < darts; ++k) {
    hits += is_hit(draw(seed, first + k));
  }
  return hits;
}
