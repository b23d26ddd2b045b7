// PTX uses thousands of registers, each once. This maps them to few enough to stay in the cache.
#pragma once

#include "gpusim/ptx/code.hpp"

namespace gpusim::ptx {

// Renumbers the operands, and sets the code's `registers` and `unset_registers`.
void allocate_registers(Code& code, const std::vector<bool>& is_predicate);

}  // namespace gpusim::ptx
