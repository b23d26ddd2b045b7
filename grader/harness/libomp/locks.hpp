// What the stand-ins for OpenMP's locks need to know of a region.
#pragma once

namespace forkjoin::harness {

// To be called when this thread reaches a barrier.
void note_locks_at_barrier();

}  // namespace forkjoin::harness
