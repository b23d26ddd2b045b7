// The running total behind bytes_allocated_by().
#pragma once

#include <atomic>
#include <cstddef>

namespace forkjoin::harness {

inline std::atomic<std::size_t> bytes_allocated = 0;

// Whether what this thread allocates now is for the simulator's own records.
inline bool (*is_simulating)() = [] { return false; };

}  // namespace forkjoin::harness
