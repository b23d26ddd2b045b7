// Runs a program of tests/kernels that has one fault in each namespace, chosen by its argument.
#pragma once

#include "backends/simulator/simulation.hpp"

namespace forkjoin {

// A comment on the line to blame gives the verdict. There must be no other finding.
void expect_known_faults(const Machine& machine, const fs::path& file);

}  // namespace forkjoin
