// Asks for a dynamic schedule, but with chunks so large that each thread gets only one.

#include <omp.h>

#include "uneven_loop.hpp"

std::int64_t total_score(std::int64_t (*score)(std::int64_t candidate), std::int64_t n) {
  const std::int64_t chunk = n / omp_get_max_threads() + 1;
  std::int64_t total = 0;
#pragma omp parallel for schedule(dynamic, chunk) reduction(+ : total)
  for (std::int64_t c = 0; c < n; ++c) {
    total += score(c);
  }
  return total;
}
