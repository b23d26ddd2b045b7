// What the harness knows of the parallel region that a thread is in.
#pragma once

#include <atomic>
#include <cstdint>

#include "harness/libomp/iterations.hpp"

namespace forkjoin::harness {

struct Team {
  unsigned earlier_runs = 0;                // Of the same region of the program.
  void* copied = nullptr;                   // For `copyprivate`.
  std::atomic<unsigned> loops_entered = 0;  // The sum of its members'.
};

// One thread's part in a team.
struct Member {
  Team* team = nullptr;
  unsigned number = 0;
  unsigned team_size = 1;
  unsigned turn = 0;           // How many `single` constructs and sections it has met.
  unsigned loops_entered = 0;  // Of those that libomp shares out.
  unsigned next_section = 0;
  unsigned sections = 0;
  bool is_simd_loop = false;  // It stands for an `omp simd` loop, and libomp does not know of it.
  const Member* sharer = nullptr;  // For `omp for simd`: this thread in the team that shares it.
  OwnLoop loop;
  bool is_in_empty_loop = false;
};

// Outside a parallel region, the only member of a team.
Member& this_member();

// In a loop with no iterations, g++ has every thread store the `lastprivate` and `linear`
// variables, and the counter of `for simd`. That race is not the answer's, so no access is checked
// from here to the call that ends such a loop.
void begin_loop(std::uint64_t iterations);

// Whether this thread has run an `omp simd` loop to its end, and now stores the loop's reductions.
// g++ makes those updates atomic in a parallel loop, but not in the loop that the answer has.
bool is_ending_simd_loop();

}  // namespace forkjoin::harness
