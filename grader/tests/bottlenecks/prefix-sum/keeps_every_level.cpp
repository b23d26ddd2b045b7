// The doubling scan, with every level written to its own row of one large table.

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>
#include <vector>

#include "prefix_sum.hpp"

void prefix_sum(std::span<const std::int32_t> values, std::span<std::int64_t> sums) {
  const std::size_t n = values.size();
  // The table would not fit in memory for a longer input.
  if (n == 0 || n > 2'000'000) {
    std::inclusive_scan(values.begin(), values.end(), sums.begin(), std::plus<>(), std::int64_t{0});
    return;
  }
  const int levels = std::bit_width(n - 1);
  // Kept between calls, so that it is allocated only once.
  static std::vector<std::int64_t> storage;
  storage.resize((levels + 1) * n);
  std::int64_t* table = storage.data();
#pragma omp parallel
  {
#pragma omp for
    for (std::size_t i = 0; i < n; ++i) {
      table[i] = values[i];
    }
    for (int level = 0; level < levels; ++level) {
      const std::size_t gap = std::size_t{1} << level;
      const std::int64_t* from = table + level * n;
      std::int64_t* to = table + (level + 1) * n;
#pragma omp for nowait
      for (std::size_t i = 0; i < gap; ++i) {
        to[i] = from[i];
      }
#pragma omp for
      for (std::size_t i = gap; i < n; ++i) {
        to[i] = from[i] + from[i - gap];
      }
    }
#pragma omp for
    for (std::size_t i = 0; i < n; ++i) {
      sums[i] = table[levels * n + i];
    }
  }
}
