// How Open MPI starts a program on this machine.
#pragma once

#include "toolchain/machine.hpp"

namespace forkjoin {

// Open MPI's settings, as variables so that a version that lacks one ignores it.
Strings open_mpi_settings(bool timed);

// mpirun and its options, for any number of ranks whatever the cores, and for root too.
Strings mpirun_command(const Toolchain& tools, int ranks);

// Turns the command for one confined program into that for a job. Ranks that are `timed` get a core
// each and spin while they wait; others share the cores and nap.
void launch_on_ranks(Command& command, const Toolchain& tools, int ranks, bool timed);

}  // namespace forkjoin
