// Turns the addresses in a program into source lines, with addr2line.
#pragma once

#include <map>

#include "checks/finding.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

// For each address, its line and those of the calls that were inlined there, the innermost first.
using InlinedLines = std::map<std::uint64_t, std::vector<Place>>;

// Only the first 4,000 different addresses are looked up.
InlinedLines look_up_lines(const Machine& machine, const fs::path& program,
                           const std::vector<std::uint64_t>& addresses);

}  // namespace forkjoin
