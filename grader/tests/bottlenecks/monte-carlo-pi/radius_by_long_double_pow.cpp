// Replaces is_hit with the distance from the centre, which it computes with std::pow.

#include <cmath>

#include "monte_carlo_pi.hpp"

static bool inside(std::uint64_t bits) {
  const long double side = 2147483648.0L;
  const long double x = (bits & 0x7FFFFFFF) / side;
  const long double y = ((bits >> 32) & 0x7FFFFFFF) / side;
  return std::pow(x * x + y * y, 0.5L) < 1;
}

std::int64_t count_hits(std::uint64_t seed, std::int64_t darts) {
  std::int64_t hits = 0;
#pragma omp parallel for reduction(+ : hits)
  for (std::int64_t d = 1; d <= darts; d++) {
    hits += inside(scramble(seed + d * counter_step));
  }
  return hits;
}
