// Counts the mutexes and OpenMP locks that the calling thread holds. Two locks taken in opposite
// orders are safe under a third, which ThreadSanitizer does not consider. The grader needs to know
// whether that is possible in this run.
#pragma once

namespace forkjoin::harness {

void note_locked();
void note_unlocked();

}  // namespace forkjoin::harness
