// Runs lanes, and stops them at each access, warp operation and barrier until their warp resumes
// them.
#pragma once

#include "gpusim/native/lane.hpp"

namespace gpusim {

// It waits to be given a thread of a kernel, and released.
std::unique_ptr<Lane> new_lane(unsigned thread);

// Runs each released lane of this one's warp up to its next stop.
void run_released(const Lane& any);

// These are called on the running lane's own stack, and return when it may go on. `pc` is the
// instruction that stops, and `lane.pending` or the warp's operands say what for.
void stop_for(Stop stop, Lane& lane, Address pc);
void stop_at_barrier(Lane& lane, Address pc, bool vote);

// The lane has reached the end of an iteration, and has jumped back to `start`.
void end_iteration(Lane& lane, Address start);

// The lane has read something that another thread may be about to change.
void note_poll(Lane& lane, Address address);

}  // namespace gpusim
