// Finds accesses to the same bytes that nothing puts in order, and reads of unwritten bytes.
#pragma once

#include "gpusim/runtime/accesses.hpp"

namespace gpusim {

// Checks and records the access of these lanes, which all stay within `region`.
void check_accesses(Warp& warp, WarpAccess& access, Mask lanes, Use use, const Region& region,
                    Shadow& shadow);

// After the store.
void resolve_possible_race(const Warp& warp, const PossibleRace& race, bool has_changed_memory);

// Checks an access by a copy or a host function, or by the host if `unit` is 0, against the work
// that `clock` does not show to be done. All but the host's are recorded.
void check_outside_access(Region& region, Address address, std::size_t bytes, Use use, Unit unit,
                          const Clock& clock, const char* note = nullptr);

// `site` uses `memory` before `work`, which made the earlier access, has been waited for.
void report_unawaited(const Access& earlier, const Work& work, const Site* site, Place place,
                      const std::string& memory);

// From now on, earlier accesses are ordered: within the block, or among the lanes.
void order_block(Block& block);
void order_lanes(Warp& warp, Mask lanes);

// The two halves of a fence. The first orders the warp's earlier accesses for whoever sees a later
// relaxed write. The second does the converse, and only threads of other blocks need it.
void release(Warp& warp, bool beyond_the_block);
void acquire(Warp& warp, bool beyond_the_block);

// The warp has passed a barrier of some threads of its block, each of which released on arrival.
void acquire_from_barrier(Warp& warp);

}  // namespace gpusim
