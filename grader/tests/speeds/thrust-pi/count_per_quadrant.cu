// Four calls of count_if each draw every dart, and count the hits in one quadrant of the square.
#include <thrust/count.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>

#include "thrust_pi.hpp"

std::int64_t count_hits(std::uint64_t seed, std::int64_t first, std::int64_t darts) {
  auto begin = thrust::make_counting_iterator(first);
  std::int64_t total = 0;
  for (unsigned quadrant = 0; quadrant < 4; quadrant++) {
    total += thrust::count_if(thrust::device, begin, begin + darts,
                              [=] __host__ __device__(std::int64_t dart) {
                                std::uint64_t bits = draw(seed, dart);
                                unsigned where = 2 * (bits >> 63) + ((bits >> 30) & 1);
                                return where == quadrant && is_hit(bits);
                              });
  }
  return total;
}
