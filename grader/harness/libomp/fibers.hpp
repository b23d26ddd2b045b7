// Runs a task as if it had a thread of its own.
#pragma once

#include <cstdint>

namespace forkjoin::harness {

using Job = void (*)(void* argument);

// The job is ordered with nothing but what it acquires and releases. `region` is the serial number
// of its parallel region.
void run_on_own_fiber(Job job, void* argument, std::uint64_t region);

// The job is ordered after the code that this thread has run last, and before what it runs next.
void run_on_this_fiber(Job job, void* argument);

// Whether this thread runs a job on its own fiber that has used nothing of the thread's so far.
extern constinit thread_local bool is_unbound;

// To be called before the running job uses data that belongs to its thread.
void bind_to_thread();

// While it exists, the orderings that Archer reports on this fiber are ignored.
class ArcherIgnored {
 public:
  ArcherIgnored();
  ArcherIgnored(const ArcherIgnored&) = delete;
  ArcherIgnored& operator=(const ArcherIgnored&) = delete;
  ~ArcherIgnored();
};

}  // namespace forkjoin::harness
