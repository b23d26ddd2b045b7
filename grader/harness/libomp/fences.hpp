// Follows `omp flush` and fences, which ThreadSanitizer ignores.
#pragma once

namespace forkjoin::harness {

// They are weak, and null unless the answer has a fence: only that makes the linker take
// fences.cpp.
[[gnu::weak]] void before_atomic_write(void* address);
[[gnu::weak]] void after_atomic_read(void* address);

}  // namespace forkjoin::harness
