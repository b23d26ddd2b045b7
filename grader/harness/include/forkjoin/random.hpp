// Seeded inputs for tests and benchmarks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace forkjoin {

// The same numbers for the same --seed, on every machine. Each new Random gives different ones.
class Random {
 public:
  Random();

  std::uint64_t bits() {
    state_ += 0x9E3779B97F4A7C15;  // SplitMix64
    std::uint64_t mixed = (state_ ^ (state_ >> 30)) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
    return mixed ^ (mixed >> 31);
  }

  // From `low` to `high`, both included.
  std::int64_t integer(std::int64_t low, std::int64_t high) {
    __extension__ using Wide = unsigned __int128;
    const Wide choices =
        Wide{static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low)} + 1;
    const auto step = static_cast<std::uint64_t>((choices * bits()) >> 64);
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) + step);
  }

  // A position in an array of `size` >= 1 elements.
  std::size_t index(std::size_t size) { return integer(0, static_cast<std::int64_t>(size) - 1); }

  double real(double low, double high) {
    return low + ((high - low) * static_cast<double>(bits() >> 11) * 0x1p-53);
  }

  // Whole numbers, stored as T. Small ones add up exactly in any order, even as floats.
  template <typename T>
  std::vector<T> integers(std::size_t count, std::int64_t low, std::int64_t high);

  template <typename T>
  std::vector<T> reals(std::size_t count, double low, double high);

 private:
  std::uint64_t state_;
};

template <typename T>
std::vector<T> Random::integers(std::size_t count, std::int64_t low, std::int64_t high) {
  std::vector<T> values(count);
  for (T& value : values) {
    value = static_cast<T>(integer(low, high));
  }
  return values;
}

template <typename T>
std::vector<T> Random::reals(std::size_t count, double low, double high) {
  std::vector<T> values(count);
  for (T& value : values) {
    value = static_cast<T>(real(low, high));
  }
  return values;
}

// The harness has these, so that a test neither compiles them nor runs them under a sanitizer.
extern template std::vector<std::uint8_t> Random::integers(std::size_t, std::int64_t, std::int64_t);
extern template std::vector<std::int32_t> Random::integers(std::size_t, std::int64_t, std::int64_t);
extern template std::vector<std::int64_t> Random::integers(std::size_t, std::int64_t, std::int64_t);
extern template std::vector<float> Random::integers(std::size_t, std::int64_t, std::int64_t);
extern template std::vector<double> Random::integers(std::size_t, std::int64_t, std::int64_t);
extern template std::vector<float> Random::reals(std::size_t, double, double);
extern template std::vector<double> Random::reals(std::size_t, double, double);

}  // namespace forkjoin
