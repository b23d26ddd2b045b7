// Looks for a schedule under which a test or a program fails.
#pragma once

#include "explorer/search/runner.hpp"

namespace forkjoin::explorer {

struct SearchPlan {
  Terms terms;
  std::uint64_t seed = 0;
  std::int64_t work = 0;             // For all executions. The first runs whatever this is.
  double seconds = 0;                // Real ones, after which it stops in any case.
  bool completes_executions = true;  // Otherwise one is cut off when the work is spent.
};

// How a program ended and what it printed, and the first schedule that gave that.
struct ProgramOutcome {
  int exit_code = 0;
  std::string output;
  std::string errors;
  std::string schedule;
  std::int64_t count = 0;
};

struct SearchResult {
  std::optional<Run> failure;  // Shrunk and traced.
  std::int64_t schedules = 0;
  std::int64_t work = 0;
  int bound = -1;  // Every schedule with up to so many deviations was tried.
  bool is_complete = false;
  std::vector<ProgramOutcome> outcomes;
  bool has_more_outcomes = false;
};

SearchResult search(Runner& runner, const SearchPlan& plan);

}  // namespace forkjoin::explorer
