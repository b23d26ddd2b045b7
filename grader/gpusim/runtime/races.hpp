// Finds accesses to the same bytes that nothing puts in order, and reads of unwritten bytes.
#pragma once

#include "gpusim/runtime/grid.hpp"

namespace gpusim {

// Checks and records the accesses that these lanes are about to make, all within `region`.
void check_accesses(Warp& warp, Mask lanes, Site* site, Use use, const Region& region,
                    Shadow& shadow);

// Just before a store that may race, and at the lane's next stop.
void note_old_value(Lane& lane);
void resolve_possible_race(Lane& lane, bool stops_for_load);

// Checks an access by a copy, or by the host if `unit` is 0, against the work that `clock` does not
// show to be done. A copy's access is recorded.
void check_outside_access(Region& region, Address address, std::size_t bytes, Use use, Unit unit,
                          const Clock& clock);

// From now on, earlier accesses are ordered: within the block, among the lanes, or for whoever
// sees a later relaxed write.
void order_block(Block& block);
void order_lanes(Warp& warp, Mask lanes);
void order_by_fence(Warp& warp, bool beyond_the_block);

}  // namespace gpusim
