// Finds the lines of the answer from which the steps of a sampled run came.
#pragma once

#include "checks/programs.hpp"

namespace forkjoin {

// The run's records, with a `step-place` for each `step-stack`. It is a step of its own, so that an
// estimate does not wait for the program's debugging information to be read.
std::vector<Strings> with_step_places(const CheckContext& context, const SampledRun& run);

}  // namespace forkjoin
