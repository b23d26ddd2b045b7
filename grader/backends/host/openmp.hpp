// OpenMP, and what the race detector needs in order to follow it.
#pragma once

#include "checks/model.hpp"

namespace forkjoin {

constexpr const char* archer_fix = "install libomp-dev, on Debian 12 or Ubuntu 24.04 or later";

void add_openmp(Model& model, const Toolchain& tools);

// If not, every OpenMP barrier looks like a race. Ubuntu 22.04's Archer is linked so that it
// never finds ThreadSanitizer.
bool archer_starts(const Machine& machine);

}  // namespace forkjoin
