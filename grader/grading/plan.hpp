// Which checks a run makes, and in which order. Nothing is built or run here.
#pragma once

#include <optional>
#include <vector>

#include "checks/backend.hpp"

namespace forkjoin {

struct Step {
  Check check = Check::build;
  CheckFunction run = nullptr;
  std::string activity;
  Needs needs = Needs::nothing;
  fs::path tests;
  bool with_previous = false;
  // It makes a check for the second time, and its result counts only if it is worse. An answer that
  // is right but falls short is given it too.
  bool is_supplement = false;
  bool hidden = false;
  std::optional<CheckResult> skip;  // Its result, if it cannot run or is not wanted.
  TestSelection selection;
};

using Plan = std::vector<Step>;

struct PlanOptions {
  bool timing = true;
  bool scale = false;  // If the answer is right, also run it on each number of ranks or threads.
  bool estimates = false;  // A speed that cannot be measured here, if the model can.
  fs::path hidden_tests;   // An assignment's. They follow the public ones.
};

Plan plan_checks(const Exercise& exercise, const Model& model, const PlanOptions& options);

// The checks that another file of tests calls for, as if it were test.cpp.
Plan plan_tests(const Exercise& exercise, const Model& model, const fs::path& tests);

}  // namespace forkjoin
