// Measures the roofline of this machine: `forkjoin-limits BYTES CORE...` prints the FLOP/s in
// single precision, and the bytes a second for a working set of that size. One thread runs on each
// core. Each figure is the best of several trials, summed over the threads.
#include <sched.h>

#include <algorithm>
#include <array>
#include <barrier>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <vector>

namespace {

constexpr int trials = 5;
constexpr double seconds_per_trial = 0.006;

struct alignas(64) CacheLine {
  std::array<float, 16> values;
};
using Lines = std::vector<CacheLine>;

// Enough independent chains to hide the latency of two FMA units. Returns the FLOPs.
template <typename Vector>
[[gnu::always_inline]] inline double multiply_and_add(float factor) {
  constexpr int chains = 12;
  constexpr int iterations = 20'000;
  std::array<Vector, chains> sums{};
  for (int chain = 0; chain < chains; ++chain) {
    sums[chain] += factor * static_cast<float>(chain);
  }
  for (int iteration = 0; iteration < iterations; ++iteration) {
#pragma GCC unroll 12
    for (int chain = 0; chain < chains; ++chain) {
      sums[chain] = (sums[chain] * factor) + factor;
    }
  }
  Vector total{};
  for (const Vector& sum : sums) {
    total += sum;
  }
  asm volatile("" : : "m"(total));
  return 2.0 * chains * iterations * sizeof(Vector) / sizeof(float);
}

// Returns the bytes.
template <typename Vector>
[[gnu::always_inline]] inline double read_all(const Lines& lines) {
  const auto* vectors = reinterpret_cast<const volatile Vector*>(lines.data());
  const std::size_t count = lines.size() * sizeof(CacheLine) / sizeof(Vector);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < count; ++i) {
    [[maybe_unused]] const Vector value = vectors[i];
  }
  return static_cast<double>(count * sizeof(Vector));
}

template <typename Vector>
[[gnu::always_inline]] inline double run_kernel(const Lines* lines, float factor) {
  return lines == nullptr ? multiply_and_add<Vector>(factor) : read_all<Vector>(*lines);
}

using Vector128 = float __attribute__((vector_size(16)));

#if defined(__x86_64__)
using Vector256 = float __attribute__((vector_size(32)));
using Vector512 = float __attribute__((vector_size(64)));

[[gnu::target("avx512f")]] double run_512(const Lines* lines, float factor) {
  return run_kernel<Vector512>(lines, factor);
}

[[gnu::target("avx2,fma")]] double run_256(const Lines* lines, float factor) {
  return run_kernel<Vector256>(lines, factor);
}
#endif

// Reads the lines or, with none, computes.
double run_widest(const Lines* lines) {
  static volatile float factor = 0.5;
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512f")) {
    return run_512(lines, factor);
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return run_256(lines, factor);
  }
#endif
  return run_kernel<Vector128>(lines, factor);
}

double copy_half(Lines& lines) {
  const std::size_t half = lines.size() / 2;
  std::memcpy(&lines[half], lines.data(), half * sizeof(CacheLine));
  return static_cast<double>(2 * half * sizeof(CacheLine));
}

template <typename Work>
double best_rate(std::barrier<>& together, const Work& work) {
  using Clock = std::chrono::steady_clock;
  double best = 0;
  for (int trial = 0; trial < trials; ++trial) {
    together.arrive_and_wait();
    const Clock::time_point start = Clock::now();
    double amount = 0;
    double seconds = 0;
    while (seconds < seconds_per_trial) {
      amount += work();
      seconds = std::chrono::duration<double>(Clock::now() - start).count();
    }
    best = std::max(best, amount / seconds);
  }
  return best;
}

}  // namespace

int main(int argc, char** argv) {
  const int threads = argc - 2;
  if (threads < 1) {
    std::fputs("usage: forkjoin-limits BYTES CORE...\n", stderr);
    return 2;
  }
  const std::size_t lines_each = (std::strtoull(argv[1], nullptr, 10) / threads / 64) + 2;
  std::barrier together(threads);
  std::vector<std::array<double, 2>> rates(threads);
  std::vector<std::jthread> team;
  team.reserve(threads);
  for (int rank = 0; rank < threads; ++rank) {
    team.emplace_back([&, rank] {
      cpu_set_t mask;
      CPU_ZERO(&mask);
      CPU_SET(std::strtoul(argv[2 + rank], nullptr, 10), &mask);
      sched_setaffinity(0, sizeof mask, &mask);
      Lines lines(lines_each);
      rates[rank][0] = best_rate(together, [] { return run_widest(nullptr); });
      const double reading = best_rate(together, [&] { return run_widest(&lines); });
      rates[rank][1] = std::max(reading, best_rate(together, [&] { return copy_half(lines); }));
    });
  }
  team.clear();
  double flops = 0;
  double bytes = 0;
  for (const std::array<double, 2>& rate : rates) {
    flops += rate[0];
    bytes += rate[1];
  }
  std::printf("%.0f %.0f\n", flops, bytes);
}
