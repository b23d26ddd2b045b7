// The file of tests is linked with no answer, and run first: it only describes cases. The answer
// then runs once for each case, confined, in a folder that holds that case's input, and its output
// is compared here. So no expected output ever reaches the answer's process. The runs are merged
// into one ProgramRun, which the checks read as they would read that of a function's tests.
#include "checks/whole_program.hpp"

#include <algorithm>

#include "checks/case_description.hpp"
#include "checks/case_run.hpp"
#include "checks/case_work.hpp"
#include "support/error.hpp"
#include "toolchain/course_objects.hpp"

namespace forkjoin {
namespace {

// A sample of the speed check is the fastest of this many runs, or of as many as fit the time.
constexpr int runs_per_sample = 3;
constexpr double seconds_per_sample = 0.25;

// For `scale`: each case on 2 ranks, then on 3, and so on.
void repeat_on_each_team(ProgramTest& test, int most_ranks) {
  for (ProgramCase& described : std::exchange(test.cases, {})) {
    for (described.ranks = 2; described.ranks <= most_ranks; ++described.ranks) {
      test.cases.push_back(described);
    }
  }
}

// What was printed, and what the tools said, is that of the run whose finding will be shown.
void merge_into(ProgramRun& merged, ProgramRun run) {
  Transcript& all = merged.transcript;
  Transcript& one = run.transcript;
  if (went_well(run)) {
    run.outcome.output.clear();
  }
  if (run.fault || went_well(merged)) {
    merged.outcome = std::move(run.outcome);
    merged.report = std::move(run.report);
    merged.fault = std::move(run.fault);
    all.booted = one.booted;
    all.fault = std::move(one.fault);
  }
  all.lock_cycle |= one.lock_cycle;
  std::ranges::move(one.failures, std::back_inserter(all.failures));
  std::ranges::move(one.findings, std::back_inserter(all.findings));
  all.notes = all.notes + one.notes;
  std::ranges::move(run.records, std::back_inserter(merged.records));
}

// Whether all its cases passed. It ends at the first that does not.
bool run_test(const CheckContext& context, const Launch& launch, const ProgramTest& test,
              ProgramRun& merged) {
  return std::ranges::all_of(test.cases, [&](const ProgramCase& described) {
    ProgramRun run = check_case(context, launch, test, described);
    name_the_case(run, test, described);
    const bool passed = went_well(run);
    merge_into(merged, std::move(run));
    return passed;
  });
}

}  // namespace

ProgramRun run_cases(const CheckContext& context, const fs::path& tests_object,
                     const Launch& launch) {
  std::vector<ProgramTest> tests = describe_cases(context, tests_object, context.tests, launch);
  ProgramRun merged{.transcript = {.booted = true}};
  // A selection may have only tests that leave their cases out of the race check.
  if (context.selection.names.empty() &&
      std::ranges::all_of(tests, [](const ProgramTest& test) { return test.cases.empty(); })) {
    return merged;
  }
  merged.transcript.planned = static_cast<int>(tests.size());
  Launch each = launch;
  if (!launch.explorer.empty()) {  // The cases share its budget.
    std::size_t cases = 0;
    for (const ProgramTest& test : tests) {
      cases += test.cases.size();
    }
    each.environment.push_back("FORKJOIN_CASES=" + std::to_string(cases));
  }
  for (ProgramTest& test : tests) {
    if (launch.ranks > 0) {
      repeat_on_each_team(test, launch.ranks);
    }
    merged.transcript.passed += run_test(context, each, test, merged) ? 1 : 0;
    if (merged.fault) {
      return merged;
    }
  }
  merged.transcript.finished = true;
  return merged;
}

ProgramCase find_case(const CheckContext& context, const Launch& launch, TestPoint& point) {
  const fs::path object = CourseObjects(context.machine, context.model.build, context.exercise)
                              .tests({context.tests, Variant::optimised});
  for (ProgramTest& test : describe_cases(context, object, context.tests, launch)) {
    if (!test.cases.empty()) {
      point.name = test.name;
      point.input = point.input > std::ssize(test.cases) ? 1 : std::max(point.input, 1);
      ProgramCase& found = test.cases.at(point.input - 1);
      found.ranks = found.ranks > 0 && point.team > 0 ? point.team : found.ranks;
      point.team = found.ranks;
      return std::move(found);
    }
  }
  throw UsageError("that test has no case any more; run `check` again");
}

ProgramRun time_case(const CheckContext& context, const Launch& launch) {
  const Exercise& exercise = context.exercise;
  const fs::path object = CourseObjects(context.machine, context.model.build, exercise).benchmark();
  const std::vector<ProgramTest> tests =
      describe_cases(context, object, exercise.benchmark(), launch);
  if (tests.size() != 1 || tests[0].cases.size() != 1) {
    throw std::runtime_error("bench.cpp must have one test, with one case");
  }
  const ProgramCase& described = tests[0].cases[0];
  ProgramRun fastest;
  double total = 0;
  for (int count = 0; count < runs_per_sample && total < seconds_per_sample; ++count) {
    ProgramRun run = run_case(context, launch, described);
    if (!run.transcript.failures.empty()) {
      run.fault = run.transcript.failures[0];
      run.fault->message = "a timed run gave a wrong result";
    }
    if (run.fault) {
      name_the_case(run, tests[0], described);
      run.fault->point = {};  // The test is none of test.cpp's.
      return run;
    }
    total += run.outcome.wall_seconds;
    if (count == 0 || run.outcome.wall_seconds < fastest.outcome.wall_seconds) {
      fastest = std::move(run);
    }
  }
  const double seconds = std::max(std::exchange(fastest.outcome.wall_seconds, total), 1e-6);
  const std::vector<double> cpu_time = numbers_in(fastest.records, "cpu-time");
  fastest.transcript.times = {seconds, total, 0, cpu_time.empty() ? 0 : cpu_time[0] / seconds};
  return fastest;
}

}  // namespace forkjoin
