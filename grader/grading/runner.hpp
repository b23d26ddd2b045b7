// Carries out a plan for one answer and one seed.
#pragma once

#include "grading/plan.hpp"
#include "grading/result.hpp"

namespace forkjoin {

struct RunObserver {
  std::function<void(const std::string& activity)> on_progress = [](const std::string&) {};
  std::function<void(const CheckResult& ended)> on_check = [](const CheckResult&) {};
};

// Adds a result for each check of the plan that `result` does not have yet, with the reason if it
// did not run, and what the checks measured. The seed is that of `result`.
void run_plan(const Plan& plan, Programs& programs, bool timing, const RunObserver& observer,
              Result& result);

}  // namespace forkjoin
