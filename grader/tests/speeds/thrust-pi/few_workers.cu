// 8,192 workers each throw a share of the darts, and store their counts in a device_vector.
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/tabulate.h>

#include <cstdint>

#include "thrust_pi.hpp"

constexpr int workers = 8192;

std::int64_t count_hits(std::uint64_t seed, std::int64_t first, std::int64_t darts) {
  thrust::device_vector<std::int64_t> counts(workers);
  thrust::tabulate(thrust::device, counts.begin(), counts.end(),
                   [=] __host__ __device__(int worker) {
                     std::int64_t hits = 0;
                     for (std::int64_t k = worker; k < darts; k += workers) {
                       hits += is_hit(draw(seed, first + k));
                     }
                     return hits;
                   });
  return thrust::reduce(thrust::device, counts.begin(), counts.end());
}
