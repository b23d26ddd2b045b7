// What is known of each check before it runs. The table itself is course/checks.def.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/text.hpp"

namespace forkjoin {

enum class Check : std::uint8_t {
#define FORKJOIN_CHECK(id, ...) id,
#include "course/checks.def"
#undef FORKJOIN_CHECK
};

// The exercises that have a check.
enum class Scope : std::uint8_t {
  gate,        // All. It cannot be given points.
  always,      // All.
  concurrent,  // Those that list it under `points`, and those of a model with threads.
  explored,    // Those of a model that the schedule explorer follows. It cannot be given points.
  listed,      // Those that list it under `points`.
};

// What must have passed before a check runs. No check runs after another has failed.
enum class Needs : std::uint8_t { nothing, build, tests };

// What a check builds or runs with the answer.
enum class Input : std::uint8_t {
  answer,     // Nothing.
  tests,      // test.cpp. It is repeated with an assignment's hidden tests.
  benchmark,  // bench.cpp. --no-timing leaves it out, and a class runs it one answer at a time.
};

struct CheckInfo {
  std::string name;
  std::string activity;  // Shown while it runs.
  Scope scope = Scope::listed;
  Needs needs = Needs::tests;
  Input input = Input::tests;
  std::string suite;  // The GoogleTest suite that belongs to it alone.
  bool with_previous =
      false;  // It runs at the same time as the check above, and even if that fails.
};

// In the order of the table.
const std::vector<Check>& all_checks();

const CheckInfo& info_of(Check check);
const std::string& name_of(Check check);
std::optional<Check> check_named(std::string_view name);

// The checks that have a suite of their own.
std::vector<Check> checks_with_suites();

// GoogleTest's filter for the tests that belong to none of those.
std::string ordinary_tests();

}  // namespace forkjoin
