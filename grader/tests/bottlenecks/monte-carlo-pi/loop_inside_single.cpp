// Starts a team, but puts the whole loop in a `single` construct.

#include "monte_carlo_pi.hpp"

std::int64_t count_hits(std::uint64_t seed, std::int64_t darts) {
  std::int64_t inside = 0;
#pragma omp parallel reduction(+ : inside)
  {
#pragma omp single
    for (std::int64_t k = 0; k < darts; k++) {
      inside += is_hit(scramble(seed + (k + 1) * counter_step));
    }
  }
  return inside;
}
