// Notices threads that spin, and executions that make no progress. For the scheduler.
#pragma once

#include "explorer/execution.hpp"

namespace forkjoin::explorer {

// Counts a step on `object`, and sets the current thread's `is_repeating` and `is_idle`.
void note_poll(const void* object);

// Fails if there have been too many.
void count_step();

inline bool is_idle(const Thread& thread) {
  return thread.polling.is_idle && thread.polling.changes == execution->changes;
}

// With more patience than usual, a thread that polls does so until it gives up or is idle. Its
// sleeps and timed waits then end at once.
bool skips_waits();

// From 0 to 31. Slices of one length could always end at the same point of a loop, such as with a
// lock held.
int jitter();

// With the place of each thread.
[[noreturn]] void report_hang(const char* verdict, const char* message, const char* advice);

}  // namespace forkjoin::explorer
