// Follows each thread's progress through the answer's code, by the compiler's coverage callback.
#pragma once

#include <cstdint>

#include "support/shared_work.hpp"

namespace forkjoin::harness {

// The basic blocks of the answer's code.
std::uint64_t blocks_run_by_this_thread();

// Up to `blocks_of_io` of the blocks that the calling thread runs alone do not count as work.
void start_watching(const WatchPlan& plan, std::int64_t blocks_of_io = 0);
WorkSeen stop_watching();

}  // namespace forkjoin::harness
