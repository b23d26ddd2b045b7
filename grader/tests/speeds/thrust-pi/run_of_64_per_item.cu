// Each item of a transform_reduce throws 64 darts.
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform_reduce.h>

#include <cstdint>

#include "thrust_pi.hpp"

struct Run {
  std::uint64_t seed;
  std::int64_t first;
  std::int64_t end;

  __host__ __device__ std::int64_t operator()(std::int64_t item) const {
    const std::int64_t start = first + 64 * item;
    const int count = end - start < 64 ? static_cast<int>(end - start) : 64;
    int hits = 0;
    for (int k = 0; k < count; ++k) {
      hits += is_hit(draw(seed, start + k));
    }
    return hits;
  }
};

std::int64_t count_hits(std::uint64_t seed, std::int64_t first, std::int64_t darts) {
  const thrust::counting_iterator<std::int64_t> items(0);
  return thrust::transform_reduce(thrust::device, items, items + (darts + 63) / 64,
                                  Run{seed, first, first + darts}, std::int64_t{0},
                                  thrust::plus<std::int64_t>());
}
