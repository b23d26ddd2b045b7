// What the function of a check is given. course/checks.def lists the checks.
#pragma once

#include <functional>
#include <future>

#include "checks/measurements.hpp"
#include "checks/program_run.hpp"
#include "checks/programs.hpp"

namespace forkjoin {

struct CheckRun {
  CheckContext context;
  Programs& programs;
  Measurements& measurements;
  bool timing = true;
  std::function<void(const std::string& activity)> on_progress;

  // For checks that run at the same time: the result of the first, and a run that serves them all.
  std::shared_future<CheckResult> first;
  Memo<ProgramRun>& shared_run;

  const TestPrograms& built() const { return programs.tests(context.tests); }
};

// It may throw for a fault of the machine or the course, which becomes a grader-error.
using CheckFunction = CheckResult (*)(CheckRun&);

#define FORKJOIN_CHECK(id, ...) CheckResult check_##id(CheckRun& run);
#include "course/checks.def"
#undef FORKJOIN_CHECK

}  // namespace forkjoin
