// 1,000 items each count a contiguous range of darts, and the host adds their counts.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

#include <numeric>

#include "thrust_pi.hpp"

struct CountRange {
  std::uint64_t seed;
  std::int64_t end;
  std::int64_t length;

  __host__ __device__ std::int64_t operator()(std::int64_t start) const {
    std::int64_t hits = 0;
    for (std::int64_t dart = start; dart < start + length && dart < end; ++dart) {
      if (is_hit(draw(seed, dart))) {
        ++hits;
      }
    }
    return hits;
  }
};

std::int64_t count_hits(std::uint64_t seed, std::int64_t first, std::int64_t darts) {
  const std::int64_t length = (darts + 999) / 1000;
  thrust::device_vector<std::int64_t> ranges(1000);
  thrust::sequence(ranges.begin(), ranges.end(), first, length);
  thrust::transform(ranges.begin(), ranges.end(), ranges.begin(),
                    CountRange{seed, first + darts, length});
  const thrust::host_vector<std::int64_t> counts = ranges;
  return std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
}
