// The checks that run test.cpp. How they run is up to the back end.
#include "checks/backend.hpp"

namespace forkjoin {

CheckResult check_tests(CheckRun& run) {
  return run.context.backend().run_tests(run);
}

CheckResult check_races(CheckRun& run) {
  return run.context.backend().find_races(run);
}

CheckResult check_schedules(CheckRun& run) {
  return run.context.backend().explore_schedules(run);
}

CheckResult check_parallelism(CheckRun& run) {
  return run.context.backend().run_suite(run,
                                         {Check::parallelism, Verdict::not_parallel,
                                          "the answers are right, but the work is not shared"});
}

CheckResult check_budget(CheckRun& run) {
  return run.context.backend().run_suite(
      run, {Check::budget, Verdict::over_budget, "the answers are right, but they cost too much"});
}

}  // namespace forkjoin
