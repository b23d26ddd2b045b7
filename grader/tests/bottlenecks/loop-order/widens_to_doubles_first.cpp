// Copies the matrix, widens the copy to doubles, and only then adds up its rows.

#include <algorithm>
#include <vector>

#include "loop_order.hpp"

void column_sums(std::span<const float> matrix, std::size_t rows, std::size_t columns,
                 std::span<float> sums) {
  // Kept between calls, so that they are allocated only once.
  static std::vector<float> input;
  static std::vector<double> precise;
  input.assign(matrix.begin(), matrix.end());
  precise.assign(input.begin(), input.end());

  std::vector<double> totals(columns);
  for (std::size_t r = 0; r < rows; ++r) {
    for (std::size_t c = 0; c < columns; ++c) {
      totals[c] += precise[r * columns + c];
    }
  }
  std::ranges::copy(totals, sums.begin());
}
