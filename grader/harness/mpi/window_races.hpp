// Finds accesses to window memory that conflict, and that no synchronisation orders.
#pragma once

#include "harness/mpi/shared_state.hpp"

namespace forkjoin::mpi {

// For the one-sided call in progress, at addresses of the target. Ends the run if it races with an
// earlier access. Returns its serial number.
std::uint64_t begin_remote_access(int target, const Blocks& blocks, AccessKind kind,
                                  const void* origin);

// They have taken effect, and so come before whatever follows this rank's current step. The serial
// numbers are in ascending order.
void complete_remote_accesses(int target, const std::vector<std::uint64_t>& serials);

// Does the same for what this rank has done to its own windows. It must be called before the rank's
// vector clock changes.
void publish_local_accesses();

// From now on, this rank may learn of others' progress by reading its window memory, which
// MPI_Win_sync allows. So its loads are only compared with large puts that are still in flight.
void assume_polling_of_windows();

}  // namespace forkjoin::mpi
