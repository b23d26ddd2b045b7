// Gives each thread its own counter in each bin, but stores a bin's counters side by side.

#include <omp.h>

#include <vector>

#include "omp_histogram.hpp"

void histogram(std::span<const std::uint16_t> values, std::span<std::int64_t> counts) {
  const std::size_t threads = omp_get_max_threads();
  std::vector<int> table(counts.size() * threads);
#pragma omp parallel
  {
    const int me = omp_get_thread_num();
#pragma omp for
    for (std::size_t i = 0; i < values.size(); ++i) {
      table[values[i] * threads + me]++;
    }
  }
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    counts[bin] = 0;
    for (std::size_t t = 0; t < threads; ++t) {
      counts[bin] += table[bin * threads + t];
    }
  }
}
