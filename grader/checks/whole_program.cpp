// The file of tests is linked with no answer, and run first: it only describes cases. The answer
// then runs once for each case, confined, in a folder that holds that case's input, and its output
// is compared here. So no expected output ever reaches the answer's process. The runs are merged
// into one ProgramRun, which the checks read as they would read that of a function's tests.
#include "checks/whole_program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/backend.hpp"
#include "checks/result_channel.hpp"
#include "sandbox/process.hpp"
#include "support/error.hpp"
#include "support/shared_work.hpp"
#include "toolchain/course_objects.hpp"
#include "toolchain/describer.hpp"

namespace forkjoin {
namespace {

// Enough to parse or format a byte by hand, in a sanitized build.
constexpr std::int64_t blocks_per_byte_of_io = 16;

// On twice the ranks, the busiest must be left with no more than this.
constexpr int most_percent_on_twice_the_ranks = 80;

// A sample of the speed check is the fastest of this many runs, or of as many as fit the time.
constexpr int runs_per_sample = 3;
constexpr double seconds_per_sample = 0.25;

// The file of tests is the course's own, so it is not confined. It writes its cases to `folder`.
std::vector<Strings> run_describer(const CheckContext& context, const fs::path& object,
                                   const Launch& launch, const fs::path& folder) {
  Strings arguments = launch.arguments;
  arguments.at(0) = link_describer(context.machine, object);
  Command command = context.machine.tool(arguments, folder);
  command.isolation = Isolation();
  command.limits.output_bytes = 64 * megabyte;
  const std::string prefix = folder / "results-";
  command.environment =
      command.environment + Strings{"FORKJOIN_DESCRIBING=1", "FORKJOIN_CHANNEL=" + prefix,
                                    "FORKJOIN_SEED=" + std::to_string(context.seed)};
  // Only what a case may depend on.
  for (const std::string& variable : launch.environment) {
    const std::string_view name = before(variable, "=");
    if (name == "FORKJOIN_SHUFFLE" || name == "FORKJOIN_TIMED_CORES" || name == "OMP_NUM_THREADS") {
      command.environment.push_back(variable);
    }
  }
  const ResultChannel channel(prefix + "0", command.limits.output_bytes);
  const Outcome outcome = run(command);
  std::vector<Strings> records = channel.read().records;
  const Transcript transcript = read_transcript(records);
  std::optional<Finding> problem =
      transcript.failures.empty() ? transcript.fault : transcript.failures[0];
  if (!problem && !(transcript.finished && outcome.succeeded())) {
    problem =
        limit_finding(outcome, command.limits)
            .value_or(Finding{.message = "it crashed", .advice = excerpt(outcome.errors, 600)});
  }
  if (problem) {
    throw std::runtime_error(fmt::format("the exercise cannot describe its cases: {}. {}",
                                         problem->message, problem->advice));
  }
  return records;
}

// The tests that `launch` selects, and their cases. `object` is the file `source`, compiled.
std::vector<ProgramTest> describe_cases(const CheckContext& context, const fs::path& object,
                                        const fs::path& source, const Launch& launch) {
  const TemporaryFolder folder;
  return read_program_tests(run_describer(context, object, launch, folder.path()), folder.path(),
                            source, context.backend().traits().has_ranks);
}

// The numbers in the first record of that kind; none if there is no such record.
std::vector<double> numbers_in(const std::vector<Strings>& records, std::string_view kind) {
  const auto record =
      std::ranges::find_if(records, [&](const Strings& one) { return field(one, 0) == kind; });
  std::vector<double> numbers;
  for (std::size_t i = 1; record != records.end() && i < record->size(); ++i) {
    const double number = leading_number<double>(record->at(i)).value_or(0);
    numbers.push_back(number >= 0 && number < 1e15 ? number : 0);
  }
  return numbers;
}

// Of the process that reports the largest first number: with MPI, the busiest rank.
std::vector<double> numbers_of_busiest(const ProgramRun& run, std::string_view kind) {
  std::vector<double> most;
  for (const std::vector<Strings>& records : run.records_of_each_process) {
    most = std::max(most, numbers_in(records, kind));
  }
  return most;
}

// The rank that ended the run, if there is MPI.
int last_rank_of(const ProgramRun& run) {
  const auto rank = numbers_in(parse_records(run.outcome.side_channel), "rank-ended");
  return rank.empty() ? 0 : static_cast<int>(std::min(rank[0], 1000.0));
}

// For a run that ended by itself.
std::optional<Finding> find_wrong_result(const ProgramCase& described, const ProgramRun& run) {
  Finding wrong{.verdict = Verdict::wrong_answer,
                .facts = compare_output(described.expected, run.outcome.output, described.rules),
                .advice = described.advice};
  if (wrong.advice.empty()) {
    wrong.advice =
        "Standard output must hold the result and nothing else. Print prompts, timings and "
        "debugging lines to standard error.";
  }
  if (run.outcome.code == described.exit_code) {
    return wrong.facts.empty() ? std::nullopt : std::optional(wrong);
  }
  wrong.facts.insert(
      wrong.facts.begin(),
      {"exit code", fmt::format("{}, and should be {}", run.outcome.code, described.exit_code)});
  wrong.advice =
      "The exit code is the `int` that main() returns, or the argument of exit(). 0 means success.";
  for (const Strings& record : run.records) {
    if (field(record, 0) == "place") {  // Of MPI_Abort.
      wrong.places = {{.line = leading_number<int>(field(record, 2)).value_or(0),
                       .note = field(record, 3),
                       .file = field(record, 1)}};
    }
  }
  return wrong;
}

ProgramRun run_case(const CheckContext& context, Launch launch, const ProgramCase& described) {
  launch.arguments = Strings{launch.arguments.at(0)} + described.arguments;
  launch.ranks = described.ranks;
  launch.program_case = &described;
  ProgramRun run = run_program(context, launch);
  if (run.fault && run.fault->verdict == Verdict::timeout) {
    run.fault->advice += " A loop that reads must stop at the end of the input.";
  }
  if (!run.fault) {
    if (std::optional<Finding> wrong = find_wrong_result(described, run)) {
      run.transcript.failures.push_back(std::move(*wrong));
    }
  }
  return run;
}

bool went_well(const ProgramRun& run) {
  return !run.fault && run.transcript.failures.empty() && run.transcript.findings.empty();
}

// Ends the watched runs of a case.
struct WatchedRunFailed {
  ProgramRun run;
};

// The record of that kind tells how much work the run did. Throws WatchedRunFailed.
ProgramRun run_watched(const CheckContext& context, const Launch& launch,
                       const ProgramCase& described, std::string_view kind) {
  ProgramRun run = run_case(context, launch, described);
  // The caller would take a failure for work that is not shared, or for a cost over the budget.
  std::swap(run.transcript.findings, run.transcript.failures);
  if (went_well(run) && numbers_of_busiest(run, kind).empty()) {
    run.fault = {.verdict = Verdict::inconclusive,
                 .message = "the program ends without exit(), so its work cannot be measured",
                 .advice = "Return from main(), or call exit() instead of _exit()."};
  }
  if (!went_well(run)) {
    throw WatchedRunFailed{std::move(run)};
  }
  return run;
}

ProgramRun check_threads_share_work(const CheckContext& context, const Launch& launch,
                                    const ProgramCase& described) {
  const std::size_t bytes = described.bytes_to_read() + described.expected.size();
  ProgramRun run;
  const std::optional<UnsharedWork> unshared = find_unshared_work([&](const WatchPlan& plan) {
    Launch watched = launch;
    watched.environment.push_back(fmt::format("FORKJOIN_WATCH={} {} {:d} {}",
                                              plan.steps_between_holds, plan.attempt,
                                              plan.gathering, blocks_per_byte_of_io * bytes));
    run = run_watched(context, watched, described, "work");
    const std::vector<double> numbers = numbers_of_busiest(run, "work");
    const auto at = [&](std::size_t index) {
      return index < numbers.size() ? static_cast<std::int64_t>(numbers[index]) : 0;
    };
    return WorkSeen{at(0), at(1), at(2), at(3), at(4), at(5), at(6)};
  });
  if (unshared) {
    run.transcript.failures = {{.facts = {{"seen", unshared->seen}}, .advice = unshared->advice}};
  }
  run.transcript.notes = {"threads worked at the same time"};
  return run;
}

// Half the ranks, and not one: a manager with workers needs two. Counting each rank's share in one
// run would pass a program in which every rank does everything.
ProgramRun check_ranks_share_work(const CheckContext& context, const Launch& launch,
                                  const ProgramCase& described) {
  ProgramCase on_half = described;
  on_half.ranks = described.ranks / 2;
  if (on_half.ranks < 2) {
    throw std::runtime_error("a case in the suite Parallelism needs 4 ranks or more");
  }
  ProgramRun run = run_watched(context, launch, described, "blocks");
  const double on_all = numbers_of_busiest(run, "blocks")[0];
  const double before =
      numbers_of_busiest(run_watched(context, launch, on_half, "blocks"), "blocks")[0];
  const double percent = 100 * on_all / std::max(before, 1.0);
  if (percent > most_percent_on_twice_the_ranks) {
    run.transcript.failures = {
        {.facts = {{"seen", fmt::format("on {} ranks, the busiest did {:.0f}% of what it did on {}",
                                        described.ranks, percent, on_half.ranks)}},
         .advice = "Split the work into parts, and give each rank one."}};
  }
  run.transcript.notes = {"more ranks left less work for each"};
  return run;
}

ProgramRun check_cost(const CheckContext& context, const Launch& launch,
                      const ProgramCase& described) {
  ProgramRun run = run_watched(context, launch, described, "cost");
  std::vector<double> cost = numbers_of_busiest(run, "cost");
  cost.resize(1 + described.budget.size());  // The number of ranks comes first.
  std::size_t index = 0;
  for (const char* what : {"messages", "bytes", "rounds"}) {
    const double limit = described.budget.at(index++);
    const std::string counted = fmt::format("{}: {:.0f}", what, cost[index]);
    if (limit >= 0 && cost[index] > limit) {
      run.transcript.failures = {
          {.facts = {{"counted", counted}, {"budget", fmt::format("{:.0f}", limit)}},
           .advice = described.advice}};
      break;
    }
    if (limit >= 0) {
      run.transcript.notes.push_back(fmt::format("{}, of {:.0f} allowed", counted, limit));
    }
  }
  return run;
}

ProgramRun check_case(const CheckContext& context, const Launch& launch, const ProgramTest& test,
                      const ProgramCase& described) {
  try {
    if (test.suite == info_of(Check::parallelism).suite) {
      return context.model.concurrent || described.ranks == 0
                 ? check_threads_share_work(context, launch, described)
                 : check_ranks_share_work(context, launch, described);
    }
    return test.suite == info_of(Check::budget).suite ? check_cost(context, launch, described)
                                                      : run_case(context, launch, described);
  } catch (WatchedRunFailed& failed) {
    return std::move(failed.run);
  }
}

// For `scale`: each case on 2 ranks, then on 3, and so on.
void repeat_on_each_team(ProgramTest& test, int most_ranks) {
  for (ProgramCase& described : std::exchange(test.cases, {})) {
    for (described.ranks = 2; described.ranks <= most_ranks; ++described.ranks) {
      test.cases.push_back(described);
    }
  }
}

// Adds the test and the case to all that a run found.
void name_the_case(ProgramRun& run, const ProgramTest& test, const ProgramCase& described) {
  // The check of shared work also runs a case on fewer ranks than its own.
  const int ranks = described.ranks > 0 ? static_cast<int>(run.records_of_each_process.size()) : 0;
  const auto name = [&](Finding& finding) {
    std::vector<Fact> facts = facts_of(described);
    if (ranks > 0) {
      facts.insert(facts.begin(), {"ranks", std::to_string(ranks)});
    }
    finding.facts.insert(finding.facts.begin(), facts.begin(), facts.end());
    finding.test = in_words(test.name);
    finding.message = finding.message.empty() ? "failed: " + finding.test : finding.message;
    finding.point = {.name = test.name,
                     .input = static_cast<int>(&described - test.cases.data()) + 1,
                     .team = ranks,
                     .rank = run.fault ? last_rank_of(run) : 0};
  };
  std::ranges::for_each(run.transcript.failures, name);
  std::ranges::for_each(run.transcript.findings, name);
  if (run.fault) {
    name(*run.fault);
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
    all.deep_locking = one.deep_locking;
    all.fault = std::move(one.fault);
  }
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
  if (std::ranges::all_of(tests, [](const ProgramTest& test) { return test.cases.empty(); })) {
    return merged;
  }
  merged.transcript.planned = static_cast<int>(tests.size());
  for (ProgramTest& test : tests) {
    if (launch.ranks > 0) {
      repeat_on_each_team(test, launch.ranks);
    }
    merged.transcript.passed += run_test(context, launch, test, merged) ? 1 : 0;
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
