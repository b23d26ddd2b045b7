// Uses a taskloop, but makes only one task for each thread.

#include <omp.h>

#include <atomic>

#include "uneven_loop.hpp"

std::int64_t total_score(std::int64_t (*score)(std::int64_t candidate), std::int64_t n) {
  std::atomic<std::int64_t> total = 0;
#pragma omp parallel
#pragma omp single
  {
    const int parts = omp_get_num_threads();
#pragma omp taskloop grainsize(1) shared(total)
    for (int part = 0; part < parts; ++part) {
      const std::int64_t end = n * (part + 1) / parts;
      std::int64_t subtotal = 0;
      for (std::int64_t c = n * part / parts; c < end; ++c) {
        subtotal += score(c);
      }
      total += subtotal;
    }
  }
  return total;
}
