// Reduces a struct of two 64-bit counters, of the hits and of the misses.
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform_reduce.h>

#include <cstdint>

#include "thrust_pi.hpp"

struct Tally {
  std::int64_t hits;
  std::int64_t misses;
};

struct Throw {
  std::uint64_t seed;

  __host__ __device__ Tally operator()(std::int64_t dart) const {
    return is_hit(draw(seed, dart)) ? Tally{1, 0} : Tally{0, 1};
  }
};

struct Add {
  __host__ __device__ Tally operator()(Tally a, Tally b) const {
    return {a.hits + b.hits, a.misses + b.misses};
  }
};

std::int64_t count_hits(std::uint64_t seed, std::int64_t first, std::int64_t darts) {
  const thrust::counting_iterator<std::int64_t> numbers(first);
  return thrust::transform_reduce(thrust::device, numbers, numbers + darts, Throw{seed},
                                  Tally{0, 0}, Add())
      .hits;
}
