// Visits the elements in a random order, in the hope that rounding errors cancel.

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

#include "loop_order.hpp"

void column_sums(std::span<const float> matrix, std::size_t rows, std::size_t columns,
                 std::span<float> sums) {
  // The order is a list that links each element to the next. It is reused while the size stays.
  static std::vector<std::uint32_t> next;
  const std::size_t n = rows * columns;
  if (next.size() != n) {
    next.resize(n);
    std::iota(next.begin(), next.end(), 0U);
    std::mt19937 generator(1);
    // Sattolo's shuffle gives a single cycle.
    for (std::size_t i = n; i > 1; --i) {
      std::swap(next[i - 1], next[generator() % (i - 1)]);
    }
  }

  std::ranges::fill(sums, 0.0F);
  std::uint32_t at = 0;
  for (std::size_t visited = 0; visited < n; ++visited) {
    sums[at % columns] += matrix[at];
    at = next[at];
  }
}
