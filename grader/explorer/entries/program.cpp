// Explores a whole program, from its first constructor to its last destructor.
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "explorer/calls/endings.hpp"
#include "explorer/search/branch.hpp"
#include "harness/channel.hpp"
#include "harness/explorer.hpp"

namespace forkjoin::explorer {
namespace {

[[noreturn]] void report_outcomes(const SearchResult& result) {
  for (const ProgramOutcome& outcome : result.outcomes) {
    const bool is_first = &outcome == result.outcomes.data();
    harness::send({"outcome", outcome.schedule, std::to_string(outcome.count),
                   std::to_string(outcome.exit_code), is_first ? "" : outcome.output});
  }
  const ProgramOutcome first = result.outcomes.empty() ? ProgramOutcome() : result.outcomes[0];
  std::fwrite(first.output.data(), 1, first.output.size(), stdout);
  std::fwrite(first.errors.data(), 1, first.errors.size(), stderr);
  std::fflush(nullptr);
  harness::finish();
  leave_process(first.exit_code);
}

[[gnu::constructor(103)]] void explore_program() {
  start_exploring();
  // A case of an exercise has an input, and the grader judges its exit code.
  const char* const input = harness::program_input();
  const char* const cases = harness::setting("FORKJOIN_CASES");
  if (input != nullptr) {
    const int file = open(input, O_RDONLY);
    if (file < 0) {
      harness::die("grader-error", "the input of the case cannot be opened");
    }
    dup2(file, STDIN_FILENO);
  }
  SearchPlan plan =
      plan_from_settings(cases == nullptr ? 1 : static_cast<int>(std::strtol(cases, nullptr, 10)));
  plan.terms.has_anomalous_waits = true;
  plan.terms.allowed_exit = input == nullptr ? AllowedExit::zero : AllowedExit::any;
  plan.completes_executions = input == nullptr || plan.work == 0;
  if (const std::optional<SearchResult> result = branch(plan)) {
    side = Side::search;
    report_search(*result);
    report_outcomes(*result);
  }
}

}  // namespace

extern "C" {

// The coverage callback, which the harness needs for other checks.
void __sanitizer_cov_trace_pc() {}

int __real_main(int argc, char** argv, char** environment);

int __wrap_main(int argc, char** argv, char** environment) {
  FORKJOIN_ALIGN_STACK();
  return __real_main(argc, argv, environment);
}

}  // extern "C"
}  // namespace forkjoin::explorer
