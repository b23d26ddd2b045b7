// Writes a byte for each sample into a buffer of up to 32 MB, and counts the ones in each batch.
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform.h>

#include <algorithm>

#include "thrust_pi.hpp"

constexpr std::int64_t batch = 1 << 25;

struct HitFlag {
  std::uint64_t seed;

  __host__ __device__ std::uint8_t operator()(std::int64_t dart) const {
    return is_hit(draw(seed, dart));
  }
};

std::int64_t count_hits(std::uint64_t seed, std::int64_t first, std::int64_t darts) {
  thrust::device_vector<std::uint8_t> flags(std::min(darts, batch));
  std::int64_t hits = 0;
  for (std::int64_t done = 0; done < darts; done += batch) {
    const std::int64_t size = std::min(batch, darts - done);
    const thrust::counting_iterator<std::int64_t> numbers(first + done);
    thrust::transform(thrust::device, numbers, numbers + size, flags.begin(), HitFlag{seed});
    hits += thrust::count(thrust::device, flags.begin(), flags.begin() + size, std::uint8_t{1});
  }
  return hits;
}
