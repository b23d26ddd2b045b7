// Links each value into its bin's list, then walks every list to find its length.

#include <algorithm>
#include <vector>

#include "omp_histogram.hpp"

void histogram(std::span<const std::uint16_t> values, std::span<std::int64_t> counts) {
  std::ranges::fill(counts, 0);
  static std::vector<std::int64_t> links;
  links.resize(values.size());
  std::int64_t* next = links.data();
#pragma omp parallel
  {
    std::vector<std::int64_t> head(counts.size(), -1);
#pragma omp for
    for (std::size_t i = 0; i < values.size(); ++i) {
      next[i] = head[values[i]];
      head[values[i]] = i;
    }
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
      std::int64_t length = 0;
      for (std::int64_t node = head[bin]; node >= 0; node = next[node]) {
        ++length;
      }
#pragma omp atomic
      counts[bin] += length;
    }
  }
}
