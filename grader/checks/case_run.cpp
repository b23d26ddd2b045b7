#include "checks/case_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/exploration.hpp"

namespace forkjoin {
namespace {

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

// Under the explorer a program has one for each different output. A wrong one is replayed, for its
// steps.
void judge_outcomes(const CheckContext& context, Launch launch, const ProgramCase& described,
                    ProgramRun& run) {
  const std::vector<ProgramOutcome> outcomes =
      read_exploration(run.records, run.outcome.output).outcomes;
  const auto wrong = std::ranges::find_if(outcomes, [&](const ProgramOutcome& outcome) {
    ProgramRun other;
    other.outcome.code = outcome.exit_code;
    other.outcome.output = outcome.output;
    if (std::optional<Finding> finding = find_wrong_result(described, other)) {
      run.transcript.failures.push_back(std::move(*finding));
    }
    return !run.transcript.failures.empty();
  });
  if (wrong != outcomes.end()) {
    launch.environment.push_back(replay_setting(wrong->schedule));
    run.transcript.failures[0].point.schedule = wrong->schedule;
    run.transcript.failures[0].interleaving = run_program(context, launch).interleaving;
  }
}

}  // namespace

ProgramRun run_case(const CheckContext& context, Launch launch, const ProgramCase& described) {
  launch.arguments = Strings{launch.arguments.at(0)} + described.arguments;
  launch.ranks = described.ranks;
  launch.program_case = &described;
  ProgramRun run = run_program(context, launch);
  if (run.fault && run.fault->verdict == Verdict::timeout) {
    run.fault->advice += " A loop that reads must stop at the end of the input.";
  }
  if (!run.fault && !launch.explorer.empty()) {
    judge_outcomes(context, launch, described, run);
  } else if (!run.fault) {
    if (std::optional<Finding> wrong = find_wrong_result(described, run)) {
      run.transcript.failures.push_back(std::move(*wrong));
    }
  }
  return run;
}

bool went_well(const ProgramRun& run) {
  return !run.fault && run.transcript.failures.empty() && run.transcript.findings.empty();
}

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
                     .rank = run.fault ? last_rank_of(run) : 0,
                     .schedule = finding.point.schedule};
  };
  std::ranges::for_each(run.transcript.failures, name);
  std::ranges::for_each(run.transcript.findings, name);
  if (run.fault) {
    name(*run.fault);
  }
}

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

}  // namespace forkjoin
