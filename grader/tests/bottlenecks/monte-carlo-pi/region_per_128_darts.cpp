// Throws the darts in batches of 128, and opens a parallel region for each batch.

#include <algorithm>

#include "monte_carlo_pi.hpp"

std::int64_t count_hits(std::uint64_t seed, std::int64_t darts) {
  std::int64_t hits = 0;
  for (std::int64_t done = 0; done < darts; done += 128) {
    const std::int64_t end = std::min(done + 128, darts);
#pragma omp parallel for reduction(+ : hits)
    for (std::int64_t i = done; i < end; ++i) {
      hits += is_hit(scramble(seed + (i + 1) * counter_step));
    }
  }
  return hits;
}
