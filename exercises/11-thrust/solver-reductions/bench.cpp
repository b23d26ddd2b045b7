#include <cmath>
#include <forkjoin/bench.hpp>
#include <forkjoin/device.hpp>
#include <limits>

#include "solver_reductions.hpp"

namespace {

// As in the tests, a result may be off by a few units in the last place.
bool is_close(double actual, double expected) {
  return std::abs(actual - expected) <= 4 * std::numeric_limits<double>::epsilon() * expected;
}

// 256 MB an array on a GPU: well past its caches.
void three_reductions(benchmark::State& state) {
  const std::size_t n = forkjoin::device::is_gpu() ? 1 << 25 : 1 << 20;
  forkjoin::Random random;
  forkjoin::DeviceArray x(random.reals<double>(n, 1, 2));
  forkjoin::DeviceArray other(random.reals<double>(n, -1, 1));
  std::size_t place = 0;
  double extreme = 0;
  double residual = 0;
  double complementarity = 0;
  double step = 0;
  const auto move_the_extreme = [&] {
    other.set(place, 0);
    place = random.index(n);
    extreme = random.real(10, 20);
    x.set(place, 1);
    other.set(place, -extreme);
  };
  const auto call = [&] {
    residual = max_residual(other.data(), n);
    complementarity = max_complementarity(x.data(), other.data(), n);
    step = max_step(x.data(), other.data(), n);
  };
  const auto is_right = [&] {
    return is_close(residual, extreme) && is_close(complementarity, extreme) &&
           is_close(step, 1 / extreme);
  };
  forkjoin::time_calls(state, {.prepare = move_the_extreme,
                               .call = call,
                               .is_right = is_right,
                               .bytes = 5 * n * sizeof(double)});
}

}  // namespace

FORKJOIN_BENCHMARK(three_reductions);
