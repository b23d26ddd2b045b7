// Scores in parallel, but takes one OpenMP lock to add each score.

#include <omp.h>

#include "uneven_loop.hpp"

std::int64_t total_score(std::int64_t (*score)(std::int64_t candidate), std::int64_t n) {
  std::int64_t total = 0;
  omp_lock_t lock;
  omp_init_lock(&lock);
#pragma omp parallel for schedule(dynamic, 512)
  for (std::int64_t i = 0; i < n; ++i) {
    const std::int64_t points = score(i);
    omp_set_lock(&lock);
    total += points;
    omp_unset_lock(&lock);
  }
  omp_destroy_lock(&lock);
  return total;
}
