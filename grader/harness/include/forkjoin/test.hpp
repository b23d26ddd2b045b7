// What every test.cpp uses: GoogleTest, inputs that feedback can show, and comparisons.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <functional>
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

void report_input(const Facts& facts);
void report_mismatch(const Facts& facts);
bool within_budget(const char* what, std::size_t cost, std::size_t limit);

inline void add_facts(Facts& /*facts*/) {}

template <typename Value, typename... More>
void add_facts(Facts& facts, const char* name, const Value& value, const More&... more) {
  facts.emplace_back(name);
  facts.push_back(show(value));
  add_facts(facts, more...);
}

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
  Facts where;
  if constexpr (Sequence<Actual>) {
    std::size_t wrong = 0;
    std::size_t first = 0;
    for (std::size_t i = 0; i < actual.size() && i < expected.size(); ++i) {
      if (!matches(actual[i], expected[i], tolerance) && wrong++ == 0) {
        first = i;
      }
    }
    if (wrong == 0 && actual.size() == expected.size()) {
      return true;
    }
    if (wrong > 0) {
      where = {"wrong", show(wrong) + " of " + show(expected.size()) + "; the first is [" +
                            show(first) + "], which is " + show(actual[first]) + " and should be " +
                            show(expected[first])};
    }
  } else if (matches(actual, expected, tolerance)) {
    return true;
  }
  const std::string margin =
      tolerance > 0 ? "  (give or take " + show(static_cast<float>(tolerance)) + ")" : "";
  Facts facts = {"expected", show(expected) + margin, "actual", show(actual)};
  facts.insert(facts.end(), where.begin(), where.end());
  report_mismatch(facts);
  return false;
}

}  // namespace detail

// Names the arguments of the calls that follow: input("values", values, "threads", 4).
// If one of them fails, crashes or hangs, the student sees these.
template <typename... NamesAndValues>
void input(const NamesAndValues&... names_and_values) {
  detail::Facts facts;
  detail::add_facts(facts, names_and_values...);
  if (detail::circumstance.label != nullptr) {
    detail::add_facts(facts, detail::circumstance.label, detail::circumstance.text);
  }
  detail::report_input(facts);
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
