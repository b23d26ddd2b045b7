#include "checks/case_work.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/case_run.hpp"
#include "support/shared_work.hpp"

namespace forkjoin {
namespace {

// Enough to parse or format a byte by hand, in a sanitized build.
constexpr std::int64_t blocks_per_byte_of_io = 16;

// On twice the ranks, the busiest must be left with no more than this.
constexpr int most_percent_on_twice_the_ranks = 80;

// Of the process that reports the largest first number: with MPI, the busiest rank.
std::vector<double> numbers_of_busiest(const ProgramRun& run, std::string_view kind) {
  std::vector<double> most;
  for (const std::vector<Strings>& records : run.records_of_each_process) {
    most = std::max(most, numbers_in(records, kind));
  }
  return most;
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

}  // namespace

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

}  // namespace forkjoin
