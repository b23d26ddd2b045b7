// The running totals behind parallel_calls_by() and, on the simulator, expect_shared_work().
#pragma once

#include <atomic>
#include <cstddef>

namespace forkjoin::harness {

inline std::atomic<std::size_t> parallel_calls = 0;
inline bool counts_launches = false;
inline std::atomic<std::size_t> launches_of_many_warps = 0;

}  // namespace forkjoin::harness
