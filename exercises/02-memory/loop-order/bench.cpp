#include <forkjoin/bench.hpp>

#include "loop_order.hpp"

namespace {

// A row is 4,096 bytes long, so each element of a column has a page of its own, and all of them
// compete for a few cache sets. No core's own caches can hold a column, whatever their size.
void sum_columns(benchmark::State& state) {
  constexpr std::size_t rows = 4096;
  constexpr std::size_t columns = 1024;
  forkjoin::Random random;
  auto matrix = random.integers<float>(rows * columns, -9, 9);
  std::vector<float> expected(columns);
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    expected[i % columns] += matrix[i];
  }
  std::vector<float> sums(columns);
  const auto change_every_column = [&] {
    for (std::size_t column = 0; column < columns; ++column) {
      const auto change = static_cast<float>(random.integer(1, 9));
      matrix[(random.index(rows) * columns) + column] += change;
      expected[column] += change;
    }
  };
  forkjoin::time_calls(state, {.prepare = change_every_column,
                               .call = [&] { column_sums(matrix, rows, columns, sums); },
                               .is_right = [&] { return sums == expected; },
                               .bytes = matrix.size() * sizeof(float),
                               .flops = 1.0 * matrix.size()});
}

}  // namespace

FORKJOIN_BENCHMARK(sum_columns);
