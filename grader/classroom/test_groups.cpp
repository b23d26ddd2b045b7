#include "classroom/test_groups.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/transcript.hpp"
#include "classroom/credit.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

[[noreturn]] void reject_pattern(const std::string& pattern, const TestGroup& group,
                                 const Exercise& exercise, const TestSubset& all) {
  std::string list;
  for (const ListedTest& test : all) {
    list += fmt::format("\n  {}{}", test.name, test.file == exercise.tests() ? "" : " (hidden)");
  }
  throw UsageError(
      fmt::format("{}: '{}' names no test of {}. Write a suite, a test or a pattern from these:{}",
                  group.place, pattern, exercise.id, list));
}

TestSubset tests_of_group(const TestGroup& group, const Exercise& exercise, const TestSubset& all) {
  for (const std::string& pattern : group.patterns) {
    if (std::ranges::none_of(all,
                             [&](const auto& test) { return names_test(pattern, test.name); })) {
      reject_pattern(pattern, group, exercise, all);
    }
  }
  TestSubset subset;
  std::ranges::copy_if(all, std::back_inserter(subset), [&](const ListedTest& test) {
    return std::ranges::any_of(
        group.patterns, [&](const std::string& pattern) { return names_test(pattern, test.name); });
  });
  return subset;
}

// Those of the explorer look for the schedule that fails. Large ones run for so long that threads
// are preempted even on one core.
bool is_failed_by_any_race(const ListedTest& test) {
  return check_of_test(test.name) == Check::schedules || test.name.starts_with("Large.");
}

// A test that failed in the whole run fails its groups, even if it passes only by luck when they
// run. The limits of time and memory are for a whole run, so they blame no one test.
std::optional<Verdict> failure_in_whole_run(const Result& result, const Exercise& exercise,
                                            const TestSubset& subset, const TestSubset& all) {
  for (const CheckResult& check : result.checks) {
    for (const Finding& finding : check.findings) {
      const auto is_meant = [&](const ListedTest& test) {
        return (test.file != exercise.tests()) == check.hidden &&
               in_words(after(test.name, ".")) == finding.test;
      };
      if (check.check != Check::speed && exit_code(finding.verdict) == 1 &&
          finding.verdict != Verdict::timeout && finding.verdict != Verdict::resource_limit &&
          std::ranges::count_if(all, is_meant) == 1 && std::ranges::any_of(subset, is_meant)) {
        return finding.verdict;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

TestSubsets find_test_groups(const Machine& machine, const Assigned& assigned,
                             const MarkingOptions& options) {
  const Exercise& exercise = assigned.exercise;
  SubsetRunner reference(machine, exercise, exercise.reference(),
                         {.seed = options.seed, .device = options.device});
  TestSubset all;
  for (const fs::path& file : {exercise.tests(), assigned.hidden_tests}) {
    const std::optional<TestSubset> listed = file.empty() ? TestSubset() : reference.list(file);
    if (!listed) {
      return {};
    }
    all.insert(all.end(), listed->begin(), listed->end());
  }
  TestSubsets subsets = {{all_tests_key, all}};
  for (const TestGroup& group : assigned.credit.groups) {
    subsets[subset_key(group)] = tests_of_group(group, exercise, all);
  }
  return subsets;
}

void try_test_groups(const Machine& machine, const Assigned& assigned,
                     const MarkingOptions& options) {
  if (assigned.credit.groups.empty()) {
    return;
  }
  const Exercise& exercise = assigned.exercise;
  const TestSubsets subsets = find_test_groups(machine, assigned, options);
  // Under a race, whether the stub passes is chance. The gradebook warns of that case.
  if (subsets.empty() || exercise.manifest.stub == Verdict::race) {
    return;
  }
  SubsetRunner stub(machine, exercise, exercise.stub(),
                    {.seed = options.seed, .device = options.device});
  Strings problems;
  for (const TestGroup& group : assigned.credit.groups) {
    if (!group.stub_passes &&
        stub.run(subsets.at(subset_key(group)), false).verdict == Verdict::passed) {
      problems.push_back(fmt::format(
          "{}: the stub of {} passes the group '{}', so any small change to it would earn those "
          "points. Add a test that the stub fails, or accept that with 'stub_passes: true'",
          group.place, exercise.id, group.name));
    }
  }
  if (!problems.empty()) {
    throw UsageError(join(problems, "\n"));
  }
}

void try_test_groups_once(const Machine& machine, const Store& store, const Job& job,
                          const MarkingOptions& options) {
  std::string groups;
  for (const TestGroup& group : job.assigned->credit.groups) {
    groups += fmt::format("{} {} {} {}\n", subset_key(group), group.stub_passes,
                          after(job.key, " "), job.course);
  }
  const fs::path record = store.folder() / "test_groups" / (job.exercise().id + ".txt");
  if (!groups.empty() && try_read_file(record) != groups) {
    try_hidden_tests(machine, *job.assigned, options);  // If they do not build, none is listed.
    try_test_groups(machine, *job.assigned, options);
    write_file(record, groups);
  }
}

void run_test_groups(const Machine& machine, const Job& job, const TestSubsets& subsets,
                     const MarkingOptions& options, Result& result) {
  const Exercise& exercise = job.exercise();
  const StagedAnswer staged(*job.answer, exercise);
  SubsetRunner runner(machine, exercise, staged.file(),
                      {.seed = options.seed, .device = options.device});
  const auto run_subset = [&](const std::string& key, bool has_race) -> SubsetResult {
    if (subsets.empty()) {
      return {.verdict = Verdict::inconclusive};
    }
    TestSubset subset = subsets.at(key);
    if (key == all_tests_key) {
      std::erase_if(subset, is_failed_by_any_race);
    }
    const auto failure =
        has_race ? std::nullopt
                 : failure_in_whole_run(result, exercise, subset, subsets.at(all_tests_key));
    return failure ? SubsetResult{.verdict = *failure} : runner.run(subset, has_race);
  };
  for (Credit credit = credit_for(result, job); !credit.missing.empty();
       credit = credit_for(result, job)) {
    result.subsets.push_back(run_subset(credit.missing[0], credit.has_race));
    result.subsets.back().key = credit.missing[0];
  }
}

}  // namespace forkjoin
