// Follows the mutexes and OpenMP locks that each thread holds. Two locks taken in opposite orders
// are safe under a third, which ThreadSanitizer does not consider.
#pragma once

namespace forkjoin::harness {

// Before a thread waits for a lock. One that only tries cannot be part of a deadlock.
void note_wanted(const void* lock);

void note_locked(const void* lock);
void note_unlocked(const void* lock);

// The lock has nothing to do with an earlier one at its address.
void note_new_lock(const void* lock);

}  // namespace forkjoin::harness
