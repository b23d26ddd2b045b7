// Hands out the iterations of the loops that backends/host/openmp_directives.cpp rewrote.
#pragma once

#include <cstdint>

namespace forkjoin::harness {

// Unsigned arithmetic wraps, and so serves signed loops and those that count down too.
struct Iterations {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::uint64_t step = 1;
  std::uint64_t count = 0;

  // The counter's value in an iteration. After the last, it is `end`.
  std::uint64_t value_at(std::uint64_t index) const {
    return index == count ? end : start + (index * step);
  }
};

Iterations signed_iterations(long start, long end, long step);
Iterations unsigned_iterations(bool counts_up, std::uint64_t start, std::uint64_t end,
                               std::uint64_t step);

// One thread's progress through such a loop.
struct OwnLoop {
  bool is_running = false;
  Iterations iterations;
  std::uint64_t head = 0;          // So many iterations at the start are handed out one at a time.
  std::uint64_t static_chunk = 0;  // Of `schedule(static, chunk)`.
  std::uint64_t chunks_taken = 0;
  bool has_taken_rest = false;
};

// Whether this chunk size is one of the markers.
bool marks_own_loop(std::uint64_t chunk);

// Both are for this_member(). For `omp simd`, `chunk` is the `safelen`.
void start_own_loop(Iterations iterations, std::uint64_t chunk);
bool next_own_chunk(std::uint64_t* from, std::uint64_t* to);

}  // namespace forkjoin::harness
