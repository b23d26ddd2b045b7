// The start and the end of a rank whose answer is a whole program, with its own main().
#pragma once

#include "harness/mpi/shared_state.hpp"

namespace forkjoin::mpi {

// For MPI_Init, MPI_Finalize and MPI_Abort.
void initialise(Call call);
void finalise();
[[noreturn]] void abort_job(int code);

}  // namespace forkjoin::mpi
