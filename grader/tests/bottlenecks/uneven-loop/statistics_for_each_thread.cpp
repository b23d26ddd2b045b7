// Each thread updates its own small record of statistics, in an array of such records.

#include <omp.h>

#include <vector>

#include "uneven_loop.hpp"

struct Statistics {
  std::int64_t started = 0;
  std::int64_t total = 0;
};

std::int64_t total_score(std::int64_t (*score)(std::int64_t candidate), std::int64_t n) {
  alignas(64) Statistics few[8];
  std::vector<Statistics> many(omp_get_max_threads() > 8 ? omp_get_max_threads() : 0);
  Statistics* records = many.empty() ? few : many.data();
#pragma omp parallel
  {
    Statistics& mine = records[omp_get_thread_num()];
#pragma omp for schedule(dynamic, 2000)
    for (std::int64_t c = 0; c < n; ++c) {
      ++mine.started;
      mine.total += score(c);
    }
  }
  std::int64_t total = 0;
  for (int t = 0; t < omp_get_max_threads(); ++t) {
    total += records[t].total;
  }
  return total;
}
