// All threads draw from one generator, whose counter is a std::atomic.

#include <atomic>

#include "monte_carlo_pi.hpp"

std::int64_t count_hits(std::uint64_t seed, std::int64_t darts) {
  std::atomic<std::uint64_t> counter = seed;
  std::int64_t hits = 0;
#pragma omp parallel for reduction(+ : hits)
  for (std::int64_t i = 0; i < darts; ++i) {
    hits += is_hit(scramble(counter += counter_step));
  }
  return hits;
}
