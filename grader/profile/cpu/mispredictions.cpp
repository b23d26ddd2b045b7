// Which branches a processor would mispredict. Each branch is given to several simple predictors,
// and is judged by the one that does best on it. So only a branch whose outcomes follow none of
// their patterns counts: a real predictor is at least that good.
#include <algorithm>

#include "profile/cpu/trace.hpp"

namespace forkjoin::cpu {
namespace {

// Nothing; the branch's last 4 and 12 outcomes; those of all branches; and the length of its run
// of equal outcomes, which foretells the end of a loop.
constexpr std::size_t predictor_count = 5;
using Contexts = std::array<std::uint32_t, predictor_count>;

struct BranchRecord {
  std::array<std::map<std::uint32_t, int>, predictor_count> counters;  // Saturating, from -2 to 1.
  std::array<std::vector<TraceStep*>, predictor_count> misses;

  void predict(TraceStep& step, const Contexts& contexts, bool is_taken, bool is_judged) {
    for (std::size_t i = 0; i < predictor_count; ++i) {
      // A context that is new falls back on the branch's usual outcome.
      int& counter =
          counters[i].try_emplace(contexts[i], counters[0][0] >= 0 ? 0 : -1).first->second;
      if (is_judged && (counter >= 0) != is_taken) {
        misses[i].push_back(&step);
      }
    }
    for (std::size_t i = 0; i < predictor_count; ++i) {
      int& counter = counters[i][contexts[i]];
      counter = std::clamp(counter + (is_taken ? 1 : -1), -2, 1);
    }
  }
};

struct BranchHistory {
  std::uint32_t outcomes = 0;
  std::uint32_t run = 0;
};

}  // namespace

void mark_mispredictions(Trace& trace) {
  constexpr CodePlace longest_branch = 6;
  std::map<CodePlace, BranchRecord> branches;
  for (TraceBurst& burst : trace) {
    std::map<CodePlace, BranchHistory> histories;
    std::uint32_t all_outcomes = 0;
    for (std::size_t i = 0; i + 1 < burst.steps.size(); ++i) {
      TraceStep& step = burst.steps[i];
      if (step.instruction == nullptr || step.instruction->operation != Operation::branch) {
        continue;
      }
      // The next instruction starts 2 or 6 bytes on.
      const CodePlace distance = burst.steps[i + 1].place - step.place;
      const bool is_taken = distance != 2 && distance != longest_branch;
      BranchHistory& own = histories[step.place];
      branches[step.place].predict(step,
                                   {0, own.outcomes & 0xF, own.outcomes & 0xFFF,
                                    all_outcomes & 0x3FF, (2 * own.run) + (own.outcomes & 1)},
                                   is_taken, i >= burst.warm_start());
      own.run = (own.outcomes & 1) == (is_taken ? 1 : 0) ? own.run + 1 : 1;
      own.outcomes = (2 * own.outcomes) + (is_taken ? 1 : 0);
      all_outcomes = (2 * all_outcomes) + (is_taken ? 1 : 0);
    }
  }
  for (const auto& [place, branch] : branches) {
    const auto count = [](const std::vector<TraceStep*>& misses) { return misses.size(); };
    for (TraceStep* step : *std::ranges::min_element(branch.misses, {}, count)) {
      step->is_mispredicted = true;
    }
  }
}

}  // namespace forkjoin::cpu
