// How well the threads of a call use the cores, from their samples.
#pragma once

#include "profile/cpu/samples.hpp"

namespace forkjoin::cpu {

// Each share is of the time of all cores.
struct CoreUse {
  double unused_share = 0;     // The running code has fewer threads than there are cores.
  double uneven_share = 0;     // It has enough, but some are waiting.
  double stalled_share = 0;    // No thread works.
  double lost_share = 0;       // A thread had work, but other programs had its core.
  double together_share = 0;   // Of a call's time: two threads or more work.
  double imbalance = 1;        // The busiest thread's work over the mean, in the usual call.
  double working_threads = 0;  // In the usual call.
  bool has_short_waits = false;
  SourceLine unused_line;  // What runs meanwhile.
  SourceLine uneven_line;
};

CoreUse measure_core_use(const std::vector<ThreadSample>& samples, const Recording& recording,
                         int cores);

// Of the call of median length.
Timeline thread_timeline(const std::vector<ThreadSample>& samples, const Recording& recording);

// Each has no row if there is nothing to tell.
ProfileTable thread_table(const Timeline& timeline);
ProfileTable lock_table(const std::vector<ThreadSample>& samples, const Recording& recording,
                        const Answer& answer);

// "line 7", or "line 7 of pool.hpp" outside the answer's main file.
std::string line_in_words(const SourceLine& line, const Answer& answer);

}  // namespace forkjoin::cpu
