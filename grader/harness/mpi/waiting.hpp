// How a rank waits, and how it notices that all the others do too.
#pragma once

#include <functional>

#include "harness/mpi/shared_state.hpp"

namespace forkjoin::mpi {

// Thrown from a wait in a test's own code, after an assertion has failed on another rank.
struct TestAbandoned {};

// Ends the run with `deadlock` if no rank of the team can go on.
void wait_until(const std::function<bool()>& is_done,
                const std::function<WaitReason()>& wait_reason);

// For MPI_Test and its kind, which the student's code may call in a loop. Returns is_done().
bool poll_once(const std::function<bool()>& is_done);

// Returns once every other rank waits, and so has sent all that it can, or after `most_seconds`.
// They must have waited for that many turns.
void let_senders_catch_up(long turns, double most_seconds);

// Whatever might let another rank go on must be followed by this.
void note_progress();

// Neither sends a message. Ranks that have no place in the team wait in the second.
void team_barrier();
void world_barrier();

}  // namespace forkjoin::mpi
