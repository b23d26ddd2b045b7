#include <algorithm>
#include <cmath>
#include <forkjoin/bench.hpp>
#include <forkjoin/device.hpp>
#include <limits>

#include "laplacian.hpp"

namespace {

// 256 MB an array: well past the GPU's caches.
void second_derivative(benchmark::State& state) {
  constexpr std::size_t n = 1 << 25;
  constexpr double h = 0.5;
  // As in the tests, 7 epsilons of the terms' magnitudes. The values stay near 10,000 or below.
  constexpr double rounding = 7 * 40'000 * std::numeric_limits<double>::epsilon();
  forkjoin::Random random;
  std::vector<double> x = random.integers<double>(n, 1, 9999);
  forkjoin::DeviceArray device_x(x);
  const forkjoin::DeviceArray device_y(x);
  std::vector<std::size_t> sample;
  const auto change_a_sample = [&] {
    sample = random.integers<std::size_t>(60, 0, n - 1);
    sample.insert(sample.end(), {0, n - 1});
    for (const std::size_t i : sample) {
      x[i] += 1;
      device_x.set(i, x[i]);
    }
  };
  const auto is_right = [&] {
    return std::ranges::all_of(sample, [&](std::size_t i) {
      const double neighbours = (i > 0 ? x[i - 1] : 0) + (i + 1 < n ? x[i + 1] : 0);
      return std::abs((device_y.get(i) * h * h) - (neighbours - (2 * x[i]))) <= rounding;
    });
  };
  forkjoin::time_calls(state, {.prepare = change_a_sample,
                               .call = [&] { laplacian(device_x.data(), device_y.data(), n, h); },
                               .is_right = is_right,
                               .bytes = 2 * n * sizeof(double)});
}

}  // namespace

FORKJOIN_BENCHMARK(second_derivative);
