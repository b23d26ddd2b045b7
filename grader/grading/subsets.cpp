#include "grading/subsets.hpp"

#include <sched.h>

#include <algorithm>

#include "checks/test_list.hpp"
#include "grading/runner.hpp"

namespace forkjoin {
namespace {

// Preemption can still lose an update, most of all on a busy machine.
constexpr int tries_on_one_core = 10;

bool looks_for_races(Check check) {
  return check == Check::races || check == Check::schedules;
}

bool has_test_of(Check check, const Strings& names) {
  return std::ranges::count(names, check, check_of_test) > 0;
}

Plan plan_subset(const Exercise& exercise, const Model& model, const fs::path& file,
                 const TestSelection& selection, bool has_race) {
  const bool has_ordinary = has_test_of(Check::tests, selection.names);
  Plan plan = plan_tests(exercise, model, file);
  std::erase_if(plan, [&](const Step& step) {
    const bool uses_ordinary =
        step.check == Check::races ||
        (step.check == Check::schedules && !has_suite(file, info_of(step.check).suite));
    const bool has_work = step.check == Check::build ||
                          has_test_of(uses_ordinary ? Check::tests : step.check, selection.names);
    return !has_work || (has_race && looks_for_races(step.check));
  });
  for (Step& step : plan) {
    step.selection = selection;
    step.needs = step.needs == Needs::tests && !has_ordinary ? Needs::build : step.needs;
  }
  return plan;
}

// A check that could not run the tests which belong to it has not passed them.
void add_to_subset(const CheckResult& check, const Strings& names, SubsetResult& subset) {
  Verdict verdict = check.verdict;
  if (verdict == Verdict::race) {
    subset.has_race = true;
    verdict = check.check == Check::tests ? Verdict::race : Verdict::passed;
    for (const Finding& finding : check.findings) {
      verdict = finding.verdict == Verdict::race ? verdict : worse_of(verdict, finding.verdict);
    }
  } else if (check.status == Status::skipped && !check.is_blocked() &&
             has_test_of(check.check, names)) {
    verdict = Verdict::inconclusive;
  }
  subset.verdict = worse_of(subset.verdict, verdict);
}

// Those that a lost update or a torn structure can cause, and that are quick to try again.
bool may_come_from_race(Verdict verdict) {
  return verdict == Verdict::wrong_answer || verdict == Verdict::crash ||
         verdict == Verdict::memory_error || verdict == Verdict::deadlock ||
         verdict == Verdict::not_parallel;
}

}  // namespace

Check check_of_test(const std::string& name) {
  for (const Check check : checks_with_suites()) {
    if (info_of(check).suite == before(name, ".")) {
      return check;
    }
  }
  return Check::tests;
}

SubsetRunner::SubsetRunner(const Machine& machine, const Exercise& exercise, const fs::path& file,
                           const GradeOptions& options)
    : exercise_(exercise),
      seed_(options.seed),
      model_(prepared_model(machine, exercise, options.device)),
      programs_(machine, model_, exercise, read_answer(exercise, file)) {}

std::optional<TestSubset> SubsetRunner::list(const fs::path& tests) {
  const auto& programs = programs_.tests(tests).programs;
  const auto program = programs.find(Variant::checked);
  if (program == programs.end() || !program->second.made()) {
    return std::nullopt;
  }
  TestSubset all;
  for (const std::string& name : list_all_tests(programs_.context(tests, seed_), program->second)) {
    all.push_back({tests, name});
  }
  return all;
}

SubsetResult SubsetRunner::run(const TestSubset& subset, bool has_race) {
  SubsetResult result = run_once(subset, has_race, {});
  if (!has_race && result.has_race) {  // The race has kept the later checks from running.
    result = run_once(subset, true, {});
  }
  for (int trial = 0;
       result.has_race && trial < tries_on_one_core && may_come_from_race(result.verdict);
       ++trial) {
    // The workers of a class are on different cores, and so are their runs.
    result = run_once(subset, true, {std::max(sched_getcpu(), 0)});
  }
  return result;
}

SubsetResult SubsetRunner::run_once(const TestSubset& subset, bool has_race,
                                    const std::vector<int>& cores) {
  std::map<fs::path, Strings> by_file;
  for (const ListedTest& test : subset) {
    by_file[test.file].push_back(test.name);
  }
  SubsetResult outcome{.has_race = has_race};
  for (const auto& [file, names] : by_file) {
    Result result{.seed = seed_};
    run_plan(plan_subset(exercise_, model_, file, {names, cores}, has_race), programs_, false, {},
             result);
    for (const CheckResult& check : result.checks) {
      add_to_subset(check, names, outcome);
    }
    if (has_race && has_test_of(Check::schedules, names)) {
      outcome.verdict = worse_of(outcome.verdict, Verdict::race);
    }
    if (earns_nothing(outcome.verdict)) {
      break;
    }
  }
  return outcome;
}

}  // namespace forkjoin
