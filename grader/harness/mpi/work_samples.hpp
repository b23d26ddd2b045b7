// Samples the call stack of one thread while it computes between MPI calls.
#pragma once

#include <string>
#include <vector>

namespace forkjoin::mpi {

// On the calling thread. It begins paused.
void begin_sampling();

// These do nothing outside a sampled pass.
void resume_sampling();
void pause_sampling();

// For each sample: "x", its weight, 1 if it is in a parallel region, and its addresses in the
// program, the innermost first.
std::vector<std::string> end_sampling();

}  // namespace forkjoin::mpi
