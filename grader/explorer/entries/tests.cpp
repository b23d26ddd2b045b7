// Explores each test of a GoogleTest program. harness/explorer.hpp says who calls these.
#include "explorer/calls/entry.hpp"
#include "explorer/scheduler.hpp"
#include "explorer/search/branch.hpp"
#include "harness/explorer.hpp"

namespace forkjoin::explorer {
namespace {

// In a test that was written to be explored. Its right answers take a few hundred.
constexpr std::int64_t most_steps_of_a_small_test = 3'000'000;

[[gnu::constructor(102)]] void prepare_for_tests() {
  start_exploring();
}

}  // namespace

bool begin_test(bool is_written_for_it, int tests_left) {
  SearchPlan plan = plan_from_settings(tests_left);
  plan.terms.has_anomalous_waits = is_written_for_it;
  if (is_written_for_it) {
    plan.terms.most_steps = most_steps_of_a_small_test;
  }
  plan.completes_executions = is_written_for_it || plan.work == 0;
  const std::optional<SearchResult> result = branch(plan);
  if (result) {
    report_search(*result);
  }
  return !result;
}

void end_test() {
  if (execution->is_explored) {
    end_execution();
  }
}

void let_others_run() {
  FORKJOIN_ENTER;
  wait_until_others_wait();
}

}  // namespace forkjoin::explorer
