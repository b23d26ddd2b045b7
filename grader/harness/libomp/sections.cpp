// Chooses the threads that run `single` and sections. libomp gives each to the first thread that
// asks, which is often the same one for all, and then ThreadSanitizer sees no race. Here the
// threads take turns, so the choice does not depend on timing, and it is one that OpenMP allows.
//
// The first turn is thread 1's, since code is most often written for the first or the last thread.
// Each further run of a region begins one thread later. If there are more sections than threads,
// each run also pairs them differently.
#include "harness/libomp/regions.hpp"

extern "C" void GOMP_barrier();

namespace {

using forkjoin::harness::Member;
using forkjoin::harness::this_member;

bool has_turn(const Member& member, unsigned turn) {
  return (1 + member.team->earlier_runs + turn) % member.team_size == member.number;
}

}  // namespace

extern "C" {

bool __wrap_GOMP_single_start() {
  Member& member = this_member();
  return has_turn(member, member.turn++);
}

// Null for the thread that runs the block. The others get what it passes to the next function.
void* __wrap_GOMP_single_copy_start() {
  if (__wrap_GOMP_single_start()) {
    return nullptr;
  }
  GOMP_barrier();
  void* copied = this_member().team->copied;
  GOMP_barrier();
  return copied;
}

void __wrap_GOMP_single_copy_end(void* copied) {
  this_member().team->copied = copied;
  GOMP_barrier();
  GOMP_barrier();
}

// Sections count from 1, and 0 says that none is left for this thread.
unsigned __wrap_GOMP_sections_next() {
  Member& member = this_member();
  while (member.next_section < member.sections) {
    const unsigned shift = member.next_section++ / member.team_size * member.team->earlier_runs;
    if (has_turn(member, member.turn++ + shift)) {
      return member.next_section;
    }
  }
  return 0;
}

unsigned __wrap_GOMP_sections_start(unsigned count) {
  Member& member = this_member();
  member.next_section = 0;
  member.sections = count;
  return __wrap_GOMP_sections_next();
}

}  // extern "C"
