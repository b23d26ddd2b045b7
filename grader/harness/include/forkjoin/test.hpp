// What every test.cpp uses: GoogleTest, inputs that feedback can show, and comparisons.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "forkjoin/random.hpp"
#include "forkjoin/show.hpp"

// Each ends the test if it fails. Add what to try next with `<< "advice"`.
#define ASSERT_SAME(actual, expected) ASSERT_CLOSE(actual, expected, 0)
#define ASSERT_CLOSE(actual, expected, tolerance)             \
  if (forkjoin::detail::agree(actual, expected, tolerance)) { \
  } else                                                      \
    FAIL() << forkjoin::detail::circumstance.advice

// Fails if the counted cost is over the limit. For the suite `Budget`.
#define ASSERT_WITHIN_BUDGET(what, cost, limit)             \
  if (forkjoin::detail::within_budget(what, cost, limit)) { \
  } else                                                    \
    FAIL()

namespace forkjoin {
namespace detail {

// Labels and texts, in turn.
using Facts = std::vector<std::string>;

// What is unusual about the calls that a helper of the harness has this thread make.
struct Circumstance {
  const char* label = nullptr;  // With `text`, one more fact for input().
  const char* text = nullptr;
  const char* advice = "";  // Comes before the test's own.
};
inline thread_local Circumstance circumstance;

struct Difference {
  Showable actual;
  Showable expected;
};

struct WrongElements {
  std::size_t count;
  std::size_t size;
  std::size_t first_index;
  Difference first;
};

void report_arguments(std::initializer_list<Showable> names_and_values);
void report_difference(const Difference& values, double tolerance);
void report_difference(const Difference& sequences, double tolerance, const WrongElements& wrong);
void report_input(const Facts& facts);
void report_mismatch(const Facts& facts);
bool within_budget(const char* what, std::size_t cost, std::size_t limit);

template <typename Actual, typename Expected>
bool matches(const Actual& actual, const Expected& expected, double tolerance) {
  if constexpr (std::is_floating_point_v<Actual>) {
    return actual == expected || std::abs(static_cast<double>(actual) - expected) <= tolerance;
  } else {
    return actual == expected;
  }
}

template <typename Actual, typename Expected>
bool agree(const Actual& actual, const Expected& expected, double tolerance) {
  if constexpr (Sequence<Actual>) {
    std::size_t wrong = 0;
    std::size_t first = 0;
    const std::size_t size = expected.size();
    const std::size_t common = actual.size() < size ? actual.size() : size;
    for (std::size_t i = 0; i < common; ++i) {
      if (!matches(actual[i], expected[i], tolerance) && wrong++ == 0) {
        first = i;
      }
    }
    if (wrong > 0) {
      report_difference({Showable(actual), Showable(expected)}, tolerance,
                        {wrong, size, first, {Showable(actual[first]), Showable(expected[first])}});
      return false;
    }
    if (actual.size() == size) {
      return true;
    }
  } else if (matches(actual, expected, tolerance)) {
    return true;
  }
  report_difference({Showable(actual), Showable(expected)}, tolerance);
  return false;
}

}  // namespace detail

// Names the arguments of the calls that follow: input("values", values, "threads", 4).
// If one of them fails, crashes or hangs, the student sees these.
template <typename... NamesAndValues>
void input(const NamesAndValues&... names_and_values) {
  static_assert(sizeof...(names_and_values) % 2 == 0, "input() takes a name before each value");
  detail::report_arguments({detail::Showable(names_and_values)...});
}

// From `smallest` to `largest`, ascending: every tiny size, the sizes around powers of two, and
// `largest` itself. The race check leaves out the powers above 1,024.
std::vector<std::size_t> sizes(std::size_t smallest, std::size_t largest);

// For a test whose own data would race under an answer that is already known to be wrong.
// If this is true the test must return, and is reported as not run.
bool an_earlier_test_failed();

// The bytes of host and device memory that `call` allocates, whether or not it frees them.
// The simulator's own would be among them, so a CUDA exercise limits GpuCost::bytes_allocated.
std::size_t bytes_allocated_by(const std::function<void()>& call);

// For a Thrust exercise: the kernels that `call` launches, or its parallel regions on OpenMP.
std::size_t parallel_calls_by(const std::function<void()>& call);

}  // namespace forkjoin
