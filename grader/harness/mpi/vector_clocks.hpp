// The happens-before order among the ranks, for finding races on window memory. A rank's run is cut
// into steps, and a step ends whenever the rank tells another something. The message, the lock or
// the collective call carries the rank's clock, and the other rank merges it into its own. Where
// the standard leaves open whether a call orders two ranks, it is taken to.
#pragma once

#include "harness/mpi/rank.hpp"

namespace forkjoin::mpi {

inline void merge_clock(VectorClock& clock, const VectorClock& other) {
  for (int rank = 0; rank < most_ranks; ++rank) {
    clock.at(rank) = std::max(clock.at(rank), other.at(rank));
  }
}

// Only this rank writes its own clock, so it needs no lock to read it.
inline std::uint32_t current_step() {
  return self().rank_state().clock.at(self().number) + 1;
}

// The others take the lock. This returns the clock to pass on.
inline VectorClock end_step() {
  const SharedStateLock lock;
  ++self().rank_state().clock.at(self().number);
  return self().rank_state().clock;
}

inline void happen_after(const VectorClock& clock) {
  const SharedStateLock lock;
  merge_clock(self().rank_state().clock, clock);
}

// After every step that these ranks have ended so far.
inline void happen_after_ranks(Ranks ranks) {
  for (int rank = 0; rank < most_ranks; ++rank) {
    if ((ranks & only(rank)) != 0) {
      happen_after(shared_state().rank_states.at(rank).clock);
    }
  }
}

}  // namespace forkjoin::mpi
