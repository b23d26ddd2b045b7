// All threads draw from one generator, inside a critical section.

#include "monte_carlo_pi.hpp"

std::int64_t count_hits(std::uint64_t seed, std::int64_t darts) {
  std::uint64_t state = seed;
  std::int64_t hits = 0;
#pragma omp parallel for reduction(+ : hits)
  for (std::int64_t dart = 0; dart < darts; ++dart) {
    std::uint64_t drawn;
#pragma omp critical(generator)
    {
      state += counter_step;
      drawn = state;
    }
    hits += is_hit(scramble(drawn));
  }
  return hits;
}
