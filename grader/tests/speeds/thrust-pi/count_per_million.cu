// A separate count_if, with its wait, for each million darts.
#include <thrust/count.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>

#include <algorithm>
#include <cstdint>

#include "thrust_pi.hpp"

struct DartHits {
  std::uint64_t seed;

  __host__ __device__ bool operator()(std::int64_t dart) const { return is_hit(draw(seed, dart)); }
};

std::int64_t count_hits(std::uint64_t seed, std::int64_t first, std::int64_t darts) {
  constexpr std::int64_t batch = 1'000'000;
  const thrust::counting_iterator<std::int64_t> numbers(first);
  std::int64_t hits = 0;
  for (std::int64_t done = 0; done < darts; done += batch) {
    hits += thrust::count_if(thrust::device, numbers + done,
                             numbers + std::min(darts, done + batch), DartHits{seed});
  }
  return hits;
}
