// Turns the addresses in a program into source lines, with addr2line.
#pragma once

#include <map>

#include "checks/finding.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

// For each address, its line and those of the calls that were inlined there, the innermost first.
using InlinedLines = std::map<std::uint64_t, std::vector<Place>>;

struct LineLookup {
  std::size_t most_addresses = 4000;  // Further different ones are not looked up.
  std::uint64_t most_output_bytes = 16 * megabyte;
  bool names_functions = false;  // In the `note` of each place.
};

InlinedLines look_up_lines(const Machine& machine, const fs::path& program,
                           const std::vector<std::uint64_t>& addresses,
                           const LineLookup& lookup = {});

}  // namespace forkjoin
