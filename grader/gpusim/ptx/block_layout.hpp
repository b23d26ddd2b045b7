// Orders a function's basic blocks so that lanes reconverge if the earliest always run first.
#pragma once

#include "gpusim/ptx/code.hpp"

namespace gpusim::ptx {

// Afterwards each loop is contiguous and ends with its only back edge, and every branch is forward.
void lay_out_blocks(std::vector<Instruction>& instructions);

}  // namespace gpusim::ptx
