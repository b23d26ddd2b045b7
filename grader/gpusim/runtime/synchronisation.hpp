// Where threads wait for each other: barriers of a block, and shuffles and votes of a warp.
#pragma once

#include "gpusim/runtime/grid.hpp"

namespace gpusim {

// The lanes of `group` have all stopped at one warp function, and have left their operands.
void join_warp_operation(Warp& warp, Mask group);

// Releases the lanes of each operation at which all the lanes of its mask have arrived.
void complete_warp_operations(Warp& warp);

// `barrier` is as in Arrival. Of the lanes, `votes` vote yes.
void arrive_at_barrier(Warp& warp, Mask lanes, Address barrier, const Site* site, unsigned votes);

// Releases the block's threads if all that live are at a barrier. Returns whether they were.
bool pass_barrier(Block& block);

// The lanes let all others run before they go on.
void park(Warp& warp, Mask lanes, const Wait& wait);

// For a block in which every living thread waits for another.
[[noreturn]] void report_stalled_block(const Block& block);

}  // namespace gpusim
