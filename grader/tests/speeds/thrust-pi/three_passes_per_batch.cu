// Numbers, draws and counts the samples in three passes, over batches of 4 million in one buffer.
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

#include <algorithm>

#include "thrust_pi.hpp"

constexpr std::int64_t batch = 1 << 22;

struct Draw {
  std::uint64_t seed;

  __host__ __device__ std::uint64_t operator()(std::uint64_t dart) const {
    return draw(seed, static_cast<std::int64_t>(dart));
  }
};

struct IsHit {
  __host__ __device__ bool operator()(std::uint64_t bits) const { return is_hit(bits); }
};

std::int64_t count_hits(std::uint64_t seed, std::int64_t first, std::int64_t darts) {
  thrust::device_vector<std::uint64_t> buffer(std::min(darts, batch));
  std::int64_t hits = 0;
  for (std::int64_t done = 0; done < darts; done += batch) {
    const auto end = buffer.begin() + std::min(batch, darts - done);
    thrust::sequence(thrust::device, buffer.begin(), end, static_cast<std::uint64_t>(first + done));
    thrust::transform(thrust::device, buffer.begin(), end, buffer.begin(), Draw{seed});
    hits += thrust::count_if(thrust::device, buffer.begin(), end, IsHit());
  }
  return hits;
}
