// Fills a whole table with running totals down the columns, and returns its last row.

#include <algorithm>
#include <functional>
#include <vector>

#include "loop_order.hpp"

namespace {

// Kept between calls, so that they are allocated only once.
std::vector<double> cells;
std::vector<double> running;

}  // namespace

void column_sums(std::span<const float> matrix, std::size_t rows, std::size_t columns,
                 std::span<float> sums) {
  cells.assign(matrix.begin(), matrix.end());
  running.assign((rows + 1) * columns, 0.0);
  for (std::size_t row = 0; row < rows; ++row) {
    const double* above = running.data() + row * columns;
    std::transform(above, above + columns, cells.data() + row * columns,
                   running.data() + (row + 1) * columns, std::plus<>());
  }
  std::copy_n(running.data() + rows * columns, columns, sums.begin());
}
