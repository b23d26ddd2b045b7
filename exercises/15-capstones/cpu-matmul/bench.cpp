#include <algorithm>
#include <cmath>
#include <forkjoin/bench.hpp>

#include "cpu_matmul.hpp"

namespace {

// About the same work for each core. c grows both ways, so that it can be shared out either way.
void multiply(benchmark::State& state) {
  constexpr int depth = 512;
  const int cores = forkjoin::timed_cores();
  int down = static_cast<int>(std::sqrt(cores));
  while (cores % down != 0) {
    --down;
  }
  const int rows = 384 * (cores / down);
  const int cols = 512 * down;
  forkjoin::Random random;
  std::vector<float> a = random.integers<float>(rows * depth, -9, 9);
  const std::vector<float> b = random.integers<float>(depth * cols, -9, 9);
  std::vector<float> c(rows * cols);
  const auto is_right = [&] {
    std::vector<int> sample = random.integers<int>(100, 0, (rows * cols) - 1);
    sample.insert(sample.end(), {0, (rows * cols) - 1});
    return std::ranges::all_of(sample, [&](int i) {
      float sum = 0;
      for (int k = 0; k < depth; ++k) {
        sum += a[(i / cols * depth) + k] * b[(k * cols) + (i % cols)];
      }
      return c[i] == sum;
    });
  };
  forkjoin::time_calls(
      state, {.prepare = [&] { std::ranges::rotate(a, a.begin() + depth); },
              .call = [&] { cpu_matmul(a.data(), b.data(), c.data(), rows, cols, depth); },
              .is_right = is_right,
              .flops = 2.0 * rows * cols * depth});
}

}  // namespace

FORKJOIN_BENCHMARK(multiply);
