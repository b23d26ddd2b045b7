// Gives back their conditions to loads that the optimiser has made unconditional.
#pragma once

#include "gpusim/ptx/syntax.hpp"

namespace gpusim::ptx {

void guard_speculated_loads(std::vector<Statement>& statements);

}  // namespace gpusim::ptx
