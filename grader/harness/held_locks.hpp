// Follows the mutexes and OpenMP locks that each thread holds. Two locks taken in opposite orders
// are safe under a third, or on two sides of a barrier. ThreadSanitizer considers neither.
#pragma once

#include <cstdint>

namespace forkjoin::harness {

// Code in different phases cannot run at the same time. Only OpenMP's race build defines it.
[[gnu::weak]] std::uint64_t current_phase();

// Before a thread waits for a lock. One that only tries cannot be part of a deadlock.
void note_wanted(const void* lock);

void note_locked(const void* lock);
void note_unlocked(const void* lock);

// The lock has nothing to do with an earlier one at its address.
void note_new_lock(const void* lock);

}  // namespace forkjoin::harness
