// The ordinary tests run under ThreadSanitizer while they run under AddressSanitizer too, and
// whatever they say there, since a race would explain any failure. The harness delays threads at
// random, so a test can also fail here alone. Where the detector cannot follow the answer, or fails
// itself, the check is inconclusive. In the model `threads`, the schedule explorer judges fences,
// and confirms that opposite lock orders can deadlock.
#include "backends/host/races.hpp"

#include <algorithm>
#include <csignal>

#include "backends/host/schedules.hpp"
#include "checks/suites.hpp"
#include "checks/test_list.hpp"
#include "checks/tool_faults.hpp"

namespace forkjoin {
namespace {

ProgramRun run_for_races(const CheckContext& context, const BuildArtifact& program,
                         bool lock_order) {
  Launch launch = test_launch(program.file, ordinary_tests());
  launch.environment = launch.environment + race_environment(context.model, lock_order);
  return run_tests(context, program, launch);
}

// The race detector takes several times the program's memory, and its threads have other stacks.
// An answer that is itself too hungry for either fails the tests.
void excuse_overhead(ProgramRun& run) {
  const Outcome& outcome = run.outcome;
  if (!run.fault || is_worse(run.fault->verdict, Verdict::resource_limit) || run.transcript.fault) {
    return;
  }
  if (outcome.ending == Ending::too_much_memory ||
      contains(outcome.errors, "ThreadSanitizer failed to allocate")) {
    run.fault = tool_fault("the race detector ran out of memory");
  } else if (contains(outcome.errors, "ThreadSanitizer: stack-overflow")) {
    run.fault = tool_fault("the race detector ran out of stack");
  } else if (outcome.ending == Ending::signalled && outcome.code == SIGSEGV) {
    run.fault = tool_fault("the race detector crashed");  // Or it would have printed a report.
  }
}

// A tool's failure can depend on timing, so there is a second try. The search for lock-order
// inversions fails on every try if a thread holds over 64 locks, and is then left out.
ProgramRun run_for_races_with_retry(const CheckContext& context, const BuildArtifact& program) {
  ProgramRun run = run_for_races(context, program, true);
  if (run.fault && run.fault->cause == Cause::tool_failure) {
    run = run_for_races(context, program, !contains(run.outcome.errors, "deadlock_detector"));
  }
  if (run.transcript.booted) {
    excuse_overhead(run);
  }
  return run;
}

CheckResult explain_missing_program(const Outcome& outcome) {
  if (const auto crash = find_compiler_crash(outcome)) {
    return concluded(Check::races, {*crash});
  }
  const std::string& errors = outcome.errors;
  const std::string_view lacking = before(after(errors, "undefined reference to `"), "'");
  return inconclusive(
      Check::races,
      "the file builds, but not with the race detector, which lacks something that it uses: " +
          excerpt(lacking.empty() ? trim(errors) : lacking, 300));
}

CheckResult detect_races(CheckRun& check_run, const CheckContext& context,
                         const BuildArtifact& program) {
  if (!program.made()) {
    return explain_missing_program(program.outcome);
  }
  ProgramRun run = run_for_races_with_retry(context, program);
  if (!run.transcript.booted && run.fault && run.fault->verdict == Verdict::inconclusive) {
    return skipped(Check::races, run.fault->message);
  }
  if (const auto& find_defect = context.model.race_detector.find_defect; run.fault && find_defect) {
    if (const auto defect = find_defect(context.machine)) {
      return inconclusive(Check::races, *defect);
    }
  }
  if (run.report.is_lock_order) {
    // That report ended the run, and a race would be the worse fault.
    ProgramRun rest = run_for_races(context, program, false);
    if (rest.fault && !is_worse(Verdict::deadlock, rest.fault->verdict)) {
      run = std::move(rest);
    } else if (context.model.explores_schedules) {
      // The orders count only if they can meet.
      if (std::optional<CheckResult> deadlock = find_deadlock_with_explorer(check_run)) {
        return *deadlock;
      }
      run = std::move(rest);
    } else if (run.transcript.deep_locking) {
      return inconclusive(
          Check::races,
          "two mutexes are locked in opposite orders. That is safe if a third is always "
          "held, which the detector cannot confirm: lock them in one order");
    }
  }
  for (Finding& failure : run.transcript.failures) {
    failure.advice =
        "This run slows threads down at awkward moments, so the result depends on their timing. "
        "Can another thread get in between a read and the write that relies on it? On an atomic, "
        "`x += 1` is one step, but `x = x + 1` is two.";
  }
  return conclude_run(Check::races, run, Verdict::wrong_answer,
                      run.transcript.failures.empty()
                          ? "none found"
                          : "no data race, but a result depends on timing");
}

}  // namespace

CheckResult find_races_with_thread_sanitizer(CheckRun& run) {
  const BuildArtifact& program = run.built().programs.at(Variant::race);
  // ThreadSanitizer cannot follow a fence.
  if (run.context.model.explores_schedules &&
      std::ranges::count(program.symbols, "__tsan_atomic_thread_fence", &Symbol::name) > 0) {
    return find_races_with_explorer(run);
  }
  CheckResult found = detect_races(run, run.context, program);
  // The next check can use this core while the tests finish.
  if (found.status == Status::passed && run.context.model.explores_schedules &&
      run.context.tests == run.context.exercise.tests()) {
    explore_tests(run);
  }
  const CheckResult& tests = run.first.get();
  if (tests.status == Status::passed && found.verdict == Verdict::timeout) {
    found = detect_races(run, with_more_time(run.context), program);
  }
  // The explorer can show how a result depends on timing.
  if (tests.status == Status::passed && found.verdict == Verdict::wrong_answer &&
      run.context.model.explores_schedules) {
    if (CheckResult explored = explore_tests(run); explored.status == Status::failed) {
      explored.check = Check::races;
      return explored;
    }
  }
  // The tests describe any other fault better. Without AddressSanitizer, for one, a bad access can
  // show as anything.
  const bool is_own_kind =
      found.verdict == Verdict::race ||
      (found.verdict == Verdict::deadlock && is_worse(found.verdict, tests.verdict));
  const bool has_ended_early = found.status == Status::failed || is_tool_fault(found);
  if (tests.status == Status::failed && has_ended_early && !is_own_kind) {
    return skipped(Check::races, "none seen, but the same fault ended this run",
                   SkipReason::blocked);
  }
  return found;
}

}  // namespace forkjoin
