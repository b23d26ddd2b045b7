// Throws the darts in small batches, and opens a parallel region for each batch.

#include <omp.h>

#include <algorithm>

#include "monte_carlo_pi.hpp"

std::int64_t count_hits(std::uint64_t seed, std::int64_t darts) {
  // 256 darts on two threads. A larger team costs more to start, so it gets a much larger batch.
  const std::int64_t threads = omp_get_max_threads();
  const std::int64_t batch = 16 * threads * threads * threads * threads;
  std::int64_t hits = 0;
  for (std::int64_t done = 0; done < darts; done += batch) {
    const std::int64_t end = std::min(done + batch, darts);
#pragma omp parallel for reduction(+ : hits)
    for (std::int64_t i = done; i < end; ++i) {
      hits += is_hit(scramble(seed + (i + 1) * counter_step));
    }
  }
  return hits;
}
