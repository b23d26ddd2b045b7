// What an MPI answer costs, and how long it takes, on each number of ranks.
#pragma once

#include "checks/check_run.hpp"

namespace forkjoin {

// Runs the suite Scale for the answer and the reference. Throws if the reference fails it.
CheckResult scale_over_ranks(CheckRun& run);

}  // namespace forkjoin
