// Puts into words who waits for whom.
#pragma once

#include "harness/mpi/rank.hpp"

namespace forkjoin::mpi {

// From the shared state, once every rank of the team has written there why it waits. Needs the
// lock.
Fault explain_deadlock();

}  // namespace forkjoin::mpi
