// Decides whether threads shared a piece of work, from several watched runs of it. The first run
// counts the work in steps. In the next ones a thread is held at some of those steps, and an
// overlap is counted whenever the others make progress meanwhile. The last ones make threads wait
// for each other, to see how many can take part. harness/work_watch.cpp does the watching. The
// harness uses this for a call, and the grader for a whole program, where each run is a process.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace forkjoin {

constexpr int holds_per_run = 7;  // One near the end of each eighth of the work.

// Of the four threads that a test offers. Two would let work that is always cut in half pass.
constexpr int threads_needed = 3;

struct WatchPlan {
  std::int64_t steps_between_holds = 0;  // 0: hold nobody.
  int attempt = 0;                       // Each places its holds differently.
  bool gathering = false;  // Threads wait for others to start, and are not held otherwise.
};

struct WorkSeen {
  std::int64_t steps = 0;
  std::int64_t steps_of_busiest = 0;
  std::int64_t steps_of_io = 0;  // Taken for a program's reading and printing, and not in `steps`.
  std::int64_t overlaps = 0;
  std::int64_t brief_overlaps = 0;  // Or longer.
  std::int64_t workers = 0;
  std::int64_t busy_workers = 0;  // With more than a thousandth of the steps.
};

struct UnsharedWork {
  std::string seen;
  std::string advice;
};

// Nothing if the work was shared. `watch` runs the work once.
inline std::optional<UnsharedWork> find_unshared_work(
    const std::function<WorkSeen(const WatchPlan&)>& watch) {
  constexpr int attempts = 4;
  constexpr int overlaps_needed = 2;
  // In a program of many short phases, the others soon wait for the held thread at a barrier. Such
  // brief overlaps count if there are more of them, and no thread does nearly everything.
  constexpr int brief_overlaps_needed = 3;
  constexpr int imbalance_percent = 80;

  WorkSeen seen = watch({});
  const auto percent_of_busiest = [&] {
    return 100 * seen.steps_of_busiest / std::max<std::int64_t>(1, seen.steps);
  };
  const auto was_shared = [&] {
    return seen.overlaps >= overlaps_needed || (seen.brief_overlaps >= brief_overlaps_needed &&
                                                percent_of_busiest() < imbalance_percent);
  };
  const bool is_negligible = 100 * seen.steps < seen.steps_of_io;
  for (int attempt = 0; attempt < attempts && !is_negligible && !was_shared(); ++attempt) {
    seen = watch({.steps_between_holds = seen.steps / (holds_per_run + 1), .attempt = attempt});
  }
  if (was_shared()) {
    for (int attempt = 0; attempt < 2 && seen.workers < threads_needed; ++attempt) {
      seen = watch({.gathering = true});
    }
    if (seen.workers >= threads_needed) {
      return std::nullopt;
    }
    return UnsharedWork{"only two threads took part, of four",
                        "Cut the work into at least as many parts as there are threads."};
  }
  if (is_negligible || seen.busy_workers <= 1) {
    return UnsharedWork{"one thread did all the work",
                        "Split the work into parts, and give each thread one."};
  }
  if (percent_of_busiest() >= imbalance_percent) {
    return UnsharedWork{"one thread did " + std::to_string(percent_of_busiest()) + "% of the work",
                        "Give the threads parts of about the same size."};
  }
  return UnsharedWork{std::to_string(seen.busy_workers) + " threads worked, but one after another",
                      "Start every thread before you wait for any, and hold no lock during the "
                      "work. In OpenMP, `critical` and `ordered` are such locks."};
}

}  // namespace forkjoin
