// Finds each value's bin by a binary search of the bins' edges.

#include <algorithm>
#include <numeric>
#include <vector>

#include "omp_histogram.hpp"

void histogram(std::span<const std::uint16_t> values, std::span<std::int64_t> counts) {
  std::ranges::fill(counts, 0);
  std::vector<int> edges(counts.size());
  std::iota(edges.begin(), edges.end(), 0);
#pragma omp parallel
  {
    std::vector<std::int64_t> local(counts.size());
#pragma omp for nowait
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto edge = std::lower_bound(edges.begin(), edges.end(), values[i]);
      ++local[edge - edges.begin()];
    }
#pragma omp critical
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
      counts[bin] += local[bin];
    }
  }
}
