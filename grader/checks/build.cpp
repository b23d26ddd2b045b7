// The build check: the answer compiles, and links with the tests.
#include "checks/check_run.hpp"
#include "checks/diagnostics.hpp"

namespace forkjoin {

CheckResult check_build(CheckRun& run) {
  const CheckContext& context = run.context;
  CheckResult result = explain_build(run.built().outcome, context.exercise, context.answer);
  // An error that names no line of the student's may be the machine's.
  if (result.status == Status::failed && result.findings[0].places.empty()) {
    run.programs.require_working_toolchain(context.tests);
  }
  return result;
}

}  // namespace forkjoin
