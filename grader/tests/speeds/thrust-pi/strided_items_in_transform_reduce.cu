// A transform_reduce over 131,072 items, each of which loops over the samples with that stride.
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform_reduce.h>

#include <algorithm>

#include "thrust_pi.hpp"

constexpr std::int64_t stride = 1 << 17;

struct StridedCount {
  std::uint64_t seed;
  std::int64_t end;

  __host__ __device__ std::int64_t operator()(std::int64_t start) const {
    std::int64_t count = 0;
    for (std::int64_t dart = start; dart < end; dart += stride) {
      count += is_hit(draw(seed, dart));
    }
    return count;
  }
};

std::int64_t count_hits(std::uint64_t seed, std::int64_t first, std::int64_t darts) {
  const thrust::counting_iterator<std::int64_t> starts(first);
  return thrust::transform_reduce(thrust::device, starts, starts + std::min(darts, stride),
                                  StridedCount{seed, first + darts}, std::int64_t{0},
                                  thrust::plus<std::int64_t>());
}
