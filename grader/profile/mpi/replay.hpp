// Works out when each call of a trace would begin and end if every rank had a core of its own.
#pragma once

#include "profile/mpi/trace.hpp"
#include "profile/profile.hpp"
#include "support/network_model.hpp"

namespace forkjoin::ranks {

struct ReplayedSpan {
  double start = 0;
  double end = 0;
  TimelineSpan::Kind kind = TimelineSpan::Kind::work;
  std::size_t call = 0;  // Its index. Work has that of the next call, which may be past the last.
  std::size_t awaited = 0;  // For a wait, the rank that was late.
};

struct Replay {
  double seconds = 0;
  std::vector<std::vector<ReplayedSpan>> spans;  // Of each rank.
  std::vector<TimelineMessage> messages;
};

// All work takes `work_factor` times as long as it did. A rank that waits for what is not in the
// trace stops there.
Replay replay(const JobTrace& trace, NetworkModel network, double work_factor = 1);

}  // namespace forkjoin::ranks
