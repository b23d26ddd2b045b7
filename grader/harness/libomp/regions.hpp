// What the harness knows of the parallel region that a thread is in.
#pragma once

#include "harness/libomp/iterations.hpp"

namespace forkjoin::harness {

struct Team {
  unsigned earlier_runs = 0;  // Of the same region of the program.
  void* copied = nullptr;     // For `copyprivate`.
};

// One thread's part in a team.
struct Member {
  Team* team = nullptr;
  unsigned number = 0;
  unsigned team_size = 1;
  unsigned turn = 0;  // How many `single` constructs and sections it has met.
  unsigned next_section = 0;
  unsigned sections = 0;
  bool is_simd_loop = false;  // It stands for an `omp simd` loop, and libomp does not know of it.
  const Member* sharer = nullptr;  // For `omp for simd`: this thread in the team that shares it.
  OwnLoop loop;
  bool is_unchecked = false;  // The sanitizer ignores its accesses until the region ends.
};

// Outside a parallel region, the only member of a team.
Member& this_member();

// Whether this thread has run an `omp simd` loop to its end, and now stores the loop's reductions.
// g++ makes those updates atomic in a parallel loop, but not in the loop that the answer has.
bool is_ending_simd_loop();

}  // namespace forkjoin::harness
