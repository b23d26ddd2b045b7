#include "checks/suites.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "checks/probes.hpp"
#include "checks/test_list.hpp"
#include "checks/tool_faults.hpp"

namespace forkjoin {
namespace {

ProgramRun run_checked(const Setting& setting, const Product& program, const std::string& filter,
                       const Strings& more = {}) {
  Launch launch = test_launch(program.file, filter);
  launch.environment = launch.environment + sanitizer_environment(setting.model) + more;
  return run_tests(setting, program, launch);
}

ProgramRun run_for_races(const Setting& setting, const Product& program, bool lock_order) {
  Launch launch = test_launch(program.file, ordinary_tests);
  launch.environment = launch.environment + race_environment(setting.model, lock_order);
  return run_tests(setting, program, launch);
}

// The race detector takes several times the program's memory, and its threads have other stacks.
// An answer that is itself too hungry for either fails the tests.
void excuse_overhead(ProgramRun& run) {
  const Outcome& outcome = run.outcome;
  if (!run.fault || run.fault->verdict < Verdict::resource_limit || run.transcript.fault) {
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
ProgramRun run_for_races_with_retry(const Setting& setting, const Product& program) {
  ProgramRun run = run_for_races(setting, program, true);
  if (run.fault && run.fault->in_tool) {
    run = run_for_races(setting, program, !contains(run.outcome.errors, "deadlock_detector"));
  }
  if (run.transcript.booted) {
    excuse_overhead(run);
  }
  return run;
}

// A failed test is a `failure`; `summary` describes the run whichever way it went.
CheckResult conclude(Check check, const ProgramRun& run, Verdict failure, std::string summary) {
  const Transcript& transcript = run.transcript;
  std::vector<Finding> findings = transcript.failures;
  for (Finding& finding : findings) {
    finding.verdict = failure;
  }
  for (const Finding& finding : transcript.findings) {
    findings.push_back(finding);
    summary.clear();
  }
  if (run.fault) {
    findings.push_back(*run.fault);
    summary.clear();
  } else if (transcript.planned == 0 && transcript.failures.empty()) {
    findings.push_back(
        {.verdict = Verdict::grader_error,
         .message = check == Check::tests
                        ? "the file of tests has none outside the suites Parallelism and Budget"
                        : "the file of tests has none for the check " + name_of(check)});
    summary.clear();
  }
  CheckResult result = concluded(check, std::move(findings), std::move(summary));
  result.printed =
      excerpt(run.outcome.output +
                  std::string(run.fault ? "" : before_sanitizer_report(run.outcome.errors)),
              4000);
  result.log = excerpt(run.outcome.errors, 32000);
  return result;
}

CheckResult check_suite(const Setting& setting, const Product& program, Check check,
                        const std::string& suite, Verdict failure, const std::string& complaint) {
  const ProgramRun run = run_checked(setting, program, suite + ".*");
  Strings notes = run.transcript.notes;
  notes.erase(std::unique(notes.begin(), notes.end()), notes.end());
  const std::string praise = join(notes, "\n");
  return conclude(check, run, failure, run.transcript.failures.empty() ? praise : complaint);
}

}  // namespace

Launch test_launch(const fs::path& program, const std::string& filter) {
  return {.arguments = {program, "--gtest_filter=" + filter, "--gtest_catch_exceptions=0"},
          // Passive, so that a thread with nothing to do sleeps and does not look busy.
          .environment = {"FORKJOIN_TESTING=1", "OMP_NUM_THREADS=4", "OMP_WAIT_POLICY=passive"},
          .sanitized = true,
          .test_filter = filter};
}

Strings race_environment(const Model& model, bool lock_order) {
  const std::string options = fmt::format(
      "TSAN_OPTIONS=halt_on_error=1:atexit_sleep_ms=0:report_thread_leaks=0:report_signal_unsafe=0:"
      "handle_abort=1:handle_sigill=1:history_size=4:max_allocation_size_mb=2048:detect_deadlocks={"
      ":d}{}",
      lock_order, model.race_options);
  return model.race_environment + Strings{"FORKJOIN_SHUFFLE=1", options};
}

CheckResult conclude_tests(const ProgramRun& run) {
  return conclude(Check::tests, run, Verdict::wrong_answer,
                  fmt::format("{} of {} passed", run.transcript.passed, run.transcript.planned));
}

CheckResult check_tests(const Setting& setting, const Product& checked, const Product& optimised) {
  CheckResult result = conclude_tests(run_checked(setting, checked, ordinary_tests));
  if (result.status != Status::passed) {
    return result;
  }
  CheckResult second =
      conclude_tests(run_checked(setting, optimised, ordinary_tests, {"FORKJOIN_BUFFERED=1"}));
  if (second.status == Status::passed) {
    return result;
  }
  for (Finding& finding : second.findings) {
    finding.point.optimised = true;
  }
  second.summary += " when fully optimised";
  if (setting.model.ranks > 0) {
    second.summary +=
        " and every send is buffered. A sender can then be several messages ahead: can "
        "MPI_ANY_SOURCE match one that you did not mean?";
  }
  return second;
}

CheckResult check_tests_without_sanitizers(const Setting& setting, const Product& program) {
  Launch launch = test_launch(program.file, ordinary_tests);
  launch.sanitized = false;
  return conclude_tests(run_tests(setting, program, launch));
}

CheckResult check_races(const Setting& setting, const Product& program,
                        const std::vector<Symbol>& symbols) {
  if (!program.made()) {
    if (const auto crash = find_compiler_crash(program.outcome)) {
      return concluded(Check::races, {*crash});
    }
    const std::string& errors = program.outcome.errors;
    const std::string_view lacking = before(after(errors, "undefined reference to `"), "'");
    return unsure(
        Check::races,
        "the file builds, but not with the race detector, which lacks something that it uses: " +
            excerpt(lacking.empty() ? trim(errors) : lacking, 300));
  }
  ProgramRun run = run_for_races_with_retry(setting, program);
  if (!run.transcript.booted && run.fault && run.fault->verdict == Verdict::inconclusive) {
    return skipped(Check::races, run.fault->message);
  }
  if (run.fault && !setting.model.race_link_flags.empty() && !archer_starts(setting.machine)) {
    return unsure(Check::races,
                  std::string("the race detector cannot follow OpenMP here: ") + archer_fix);
  }
  if (run.report.is_lock_order) {
    // That report ended the run, and a race would be the worse fault.
    ProgramRun rest = run_for_races(setting, program, false);
    if (rest.fault && rest.fault->verdict <= Verdict::deadlock) {
      run = std::move(rest);
    } else if (run.transcript.deep_locking) {
      return unsure(Check::races,
                    "two mutexes are locked in opposite orders. That is safe if a third is always "
                    "held, which the detector cannot confirm: lock them in one order");
    }
  }
  const bool uses_fences =
      std::ranges::count(symbols, "__tsan_atomic_thread_fence", &Symbol::name) > 0;
  if (uses_fences && run.fault && run.fault->verdict == Verdict::race) {
    return unsure(Check::races,
                  "the race detector cannot follow std::atomic_thread_fence: put the memory order "
                  "on the loads and stores instead");
  }
  for (Finding& failure : run.transcript.failures) {
    failure.advice =
        "This run slows threads down at awkward moments, so the result depends on their timing. "
        "Can another thread get in between a read and the write that relies on it? On an atomic, "
        "`x += 1` is one step, but `x = x + 1` is two.";
  }
  return conclude(Check::races, run, Verdict::wrong_answer,
                  run.transcript.failures.empty() ? "none found"
                                                  : "no data race, but a result depends on timing");
}

SimulatedChecks check_on_simulator(const Setting& setting, const Product& program) {
  ProgramRun run = run_checked(setting, program, ordinary_tests);
  std::vector<Finding>& findings = run.transcript.findings;
  const auto is_race = [](const Finding& finding) { return finding.verdict == Verdict::race; };
  std::vector<Finding> races;
  std::ranges::copy_if(findings, std::back_inserter(races), is_race);
  std::erase_if(findings, is_race);
  SimulatedChecks checks{conclude_tests(run),
                         concluded(Check::races, races, races.empty() ? "none found" : "")};
  if (races.empty() && run.fault) {
    checks.races = skipped(Check::races, "the tests did not run to their end");
    checks.races.blocked = checks.tests.status == Status::failed;
  }
  return checks;
}

CheckResult second_opinion(const Setting& setting, const Product& program) {
  const ProgramRun run = run_checked(setting, program, ordinary_tests);
  std::vector<Finding> findings = run.transcript.findings;
  if (run.fault && run.fault->verdict >= Verdict::rule_broken &&
      run.fault->verdict <= Verdict::deadlock) {
    findings.push_back(*run.fault);
  }
  if (findings.empty() && run.fault) {
    return skipped(Check::races, "on the simulator, " + run.fault->message);
  }
  return concluded(Check::races, findings, findings.empty() ? "none found, on the simulator" : "");
}

CheckResult check_parallelism(const Setting& setting, const Product& checked) {
  return check_suite(setting, checked, Check::parallelism, "Parallelism", Verdict::not_parallel,
                     "the answers are right, but the work is not shared");
}

CheckResult check_budget(const Setting& setting, const Product& checked) {
  return check_suite(setting, checked, Check::budget, "Budget", Verdict::over_budget,
                     "the answers are right, but they cost too much");
}

}  // namespace forkjoin
