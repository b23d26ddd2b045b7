// What the coverage callback in shared_work.cpp counts.
#pragma once

#include <cstdint>

namespace forkjoin::harness {

// The basic blocks of the answer's code.
std::uint64_t blocks_run_by_this_thread();

}  // namespace forkjoin::harness
