// Follows the dependences of doacross loops.
#pragma once

#include <cstdint>
#include <span>

namespace forkjoin::harness {

// Each thread of the team calls it, with a count for each of the nested loops.
void begin_doacross_loop(std::span<const std::uint64_t> iteration_counts);

}  // namespace forkjoin::harness
