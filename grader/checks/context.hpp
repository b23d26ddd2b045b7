// What is needed to run a program for a check.
#pragma once

#include <cstdint>

#include "checks/model.hpp"
#include "course/answer.hpp"

namespace forkjoin {

// For partial credit: what a check is restricted to. Empty lists restrict nothing.
struct TestSelection {
  Strings names;  // Each is "Suite.Name".
  std::vector<int> cores;
};

struct CheckContext {
  const Machine& machine;
  const Model& model;
  const Exercise& exercise;
  const Answer& answer;
  fs::path tests;  // test.cpp, or an assignment's hidden tests.
  std::uint64_t seed = 0;
  double time_factor = 1;  // On the exercise's time limit.
  TestSelection selection;

  const Backend& backend() const { return *model.backend; }
};

}  // namespace forkjoin
