// The calls that share out a loop or sections, with four faults of libomp's corrected.
//
// - For `scan` and `lastprivate(conditional: ...)`, g++ asks for memory that the team shares.
//   libomp refuses with a fatal error, so the memory is supplied here.
// - libomp runs no iteration of an unsigned loop that counts down, so it gets a signed one.
// - It never cleans up after an unsigned doacross loop, and fails an assertion at the next. So the
//   further chunks of an unsigned loop come from the signed call.
// - It fails an assertion at a doacross loop with no iterations, so it gets one that is not run.
//
// Under a dynamic schedule, the first thread to arrive could run all of a short loop, and hide its
// races. So a thread that has its first chunk waits for the others to ask for theirs.
//
// Signed and unsigned arguments alike are passed on as words.
#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "harness/libomp/iterations.hpp"
#include "harness/libomp/ordered.hpp"
#include "harness/libomp/regions.hpp"
#include "harness/tasks.hpp"

extern "C" {
int omp_get_level();
void* GOMP_single_copy_start();
void GOMP_single_copy_end(void* data);
unsigned GOMP_sections_start(unsigned count);
bool __real_GOMP_loop_dynamic_next(std::uint64_t* from, std::uint64_t* to);
}

namespace {

using Word = std::uint64_t;
using namespace forkjoin::harness;

// `*request` holds the size, and receives the address of zeroed memory. Returns what is left
// to ask of libomp, which is nothing.
void** supply_team_memory(void** request) {
  // By nesting level. The team has finished with the previous block once it has met for the next.
  thread_local std::map<int, std::vector<std::byte>> allocated_here;
  if (request == nullptr) {
    return nullptr;
  }
  if (void* from_another_thread = GOMP_single_copy_start()) {
    *request = from_another_thread;
    return nullptr;
  }
  std::vector<std::byte> memory(reinterpret_cast<std::uintptr_t>(*request) + 1);
  *request = memory.data();
  GOMP_single_copy_end(memory.data());
  allocated_here[omp_get_level()] = std::move(memory);
  return nullptr;
}

// To be called with the answer to a thread's first request in a loop, which it returns. The wait is
// limited, since a thread may rightly stay away until the others have finished the loop.
bool let_others_enter(bool has_chunk) {
  constexpr unsigned loops_with_a_wait = 4;  // In each run of a region.
  constexpr unsigned runs_with_a_wait = 4;   // After those, ever fewer runs have one.
  constexpr int most_sleeps = 100;
  Member& member = this_member();
  Team& team = *member.team;
  if (member.team_size == 1 || member.loops_entered == loops_with_a_wait ||
      (team.earlier_runs >= runs_with_a_wait && !std::has_single_bit(team.earlier_runs))) {
    return has_chunk;
  }
  const unsigned everyone = ++member.loops_entered * member.team_size;
  ++team.loops_entered;
  for (int i = 0; has_chunk && i < most_sleeps && team.loops_entered < everyone; ++i) {
    sleep_briefly(100);
  }
  return has_chunk;
}

// A loop that starts together with its region has no other first request.
bool after_next_request(bool has_chunk) {
  return this_member().loops_entered == 0 ? let_others_enter(has_chunk) : has_chunk;
}

// Whether iterations.cpp hands out the loop's iterations, instead of libomp.
bool is_own_loop(Word chunk) {
  return marks_own_loop(chunk) || this_member().is_simd_loop;
}

// `start` calls libomp with the counts, of which the first is that of the loop that is shared.
template <typename Start>
bool start_doacross_loop(std::span<Word> counts, const Start& start) {
  const bool is_empty = counts[0] == 0;
  bool follows_zero = false;  // g++ does not set the counts after one that is zero.
  for (Word& count : counts) {
    follows_zero = follows_zero || count == 0;
    count = follows_zero ? 1 : count;
  }
  begin_loop(is_empty ? 0 : counts[0]);
  begin_doacross_loop(counts);
  bool has_chunk = let_others_enter(start());
  for (Word unused = 0; has_chunk && is_empty;) {
    has_chunk = __real_GOMP_loop_dynamic_next(&unused, &unused);
  }
  return has_chunk;
}

}  // namespace

#define LOOP_PARAMETERS Word start, Word end, Word step
#define LOOP_ARGUMENTS start, end, step

// Each kind of start has the parameters of its schedule, the range for this thread, and in the
// general kind two more.
#define RUNTIME_PARAMETERS Word *from, Word *to
#define RUNTIME_ARGUMENTS from, to
#define CHUNKED_PARAMETERS Word chunk, RUNTIME_PARAMETERS
#define CHUNKED_ARGUMENTS chunk, RUNTIME_ARGUMENTS
#define GENERAL_PARAMETERS Word schedule, CHUNKED_PARAMETERS, void *reductions, void **memory
#define GENERAL_ARGUMENTS schedule, CHUNKED_ARGUMENTS, reductions, supply_team_memory(memory)

#define WRAP_SIGNED(name, KIND)                                                         \
  bool __real_GOMP_loop_##name(LOOP_PARAMETERS, KIND##_PARAMETERS);                     \
  bool __wrap_GOMP_loop_##name(LOOP_PARAMETERS, KIND##_PARAMETERS) {                    \
    begin_loop(signed_iterations(LOOP_ARGUMENTS).count);                                \
    return let_others_enter(__real_GOMP_loop_##name(LOOP_ARGUMENTS, KIND##_ARGUMENTS)); \
  }

#define WRAP_LOOP(name, KIND)                                                                      \
  WRAP_SIGNED(name, KIND)                                                                          \
  bool __real_GOMP_loop_ull_##name(bool up, LOOP_PARAMETERS, KIND##_PARAMETERS);                   \
  bool __wrap_GOMP_loop_ull_##name(bool up, LOOP_PARAMETERS, KIND##_PARAMETERS) {                  \
    begin_loop(unsigned_iterations(up, LOOP_ARGUMENTS).count);                                     \
    return let_others_enter(up ? __real_GOMP_loop_ull_##name(up, LOOP_ARGUMENTS, KIND##_ARGUMENTS) \
                               : __real_GOMP_loop_##name(LOOP_ARGUMENTS, KIND##_ARGUMENTS));       \
  }

#define WRAP_DOACROSS(name, KIND)                                                      \
  bool __real_GOMP_loop_##name(unsigned dimensions, Word* counts, KIND##_PARAMETERS);  \
  bool __wrap_GOMP_loop_##name(unsigned dimensions, Word* counts, KIND##_PARAMETERS) { \
    return start_doacross_loop({counts, dimensions}, [&] {                             \
      return __real_GOMP_loop_##name(dimensions, counts, KIND##_ARGUMENTS);            \
    });                                                                                \
  }

#define WRAP_NEXT(name)                                           \
  bool __real_GOMP_loop_##name(Word* from, Word* to);             \
  bool __wrap_GOMP_loop_##name(Word* from, Word* to) {            \
    return after_next_request(__real_GOMP_loop_##name(from, to)); \
  }

#define WRAP_UNSIGNED_NEXT(name)                           \
  bool GOMP_loop_##name(Word* from, Word* to);             \
  bool __wrap_GOMP_loop_ull_##name(Word* from, Word* to) { \
    return GOMP_loop_##name(from, to);                     \
  }

extern "C" {

WRAP_LOOP(start, GENERAL)
WRAP_LOOP(guided_start, CHUNKED)
WRAP_LOOP(runtime_start, RUNTIME)
WRAP_LOOP(nonmonotonic_dynamic_start, CHUNKED)
WRAP_LOOP(nonmonotonic_guided_start, CHUNKED)
WRAP_LOOP(nonmonotonic_runtime_start, RUNTIME)
WRAP_LOOP(maybe_nonmonotonic_runtime_start, RUNTIME)
WRAP_LOOP(ordered_start, GENERAL)
WRAP_LOOP(ordered_static_start, CHUNKED)
WRAP_LOOP(ordered_dynamic_start, CHUNKED)
WRAP_LOOP(ordered_guided_start, CHUNKED)
WRAP_LOOP(ordered_runtime_start, RUNTIME)

WRAP_DOACROSS(doacross_start, GENERAL)
WRAP_DOACROSS(doacross_static_start, CHUNKED)
WRAP_DOACROSS(doacross_dynamic_start, CHUNKED)
WRAP_DOACROSS(doacross_guided_start, CHUNKED)
WRAP_DOACROSS(doacross_runtime_start, RUNTIME)
WRAP_DOACROSS(ull_doacross_start, GENERAL)
WRAP_DOACROSS(ull_doacross_static_start, CHUNKED)
WRAP_DOACROSS(ull_doacross_dynamic_start, CHUNKED)
WRAP_DOACROSS(ull_doacross_guided_start, CHUNKED)
WRAP_DOACROSS(ull_doacross_runtime_start, RUNTIME)

WRAP_NEXT(guided_next)
WRAP_NEXT(runtime_next)
WRAP_NEXT(nonmonotonic_dynamic_next)
WRAP_NEXT(nonmonotonic_guided_next)
WRAP_NEXT(nonmonotonic_runtime_next)
WRAP_NEXT(maybe_nonmonotonic_runtime_next)

WRAP_UNSIGNED_NEXT(static_next)
WRAP_UNSIGNED_NEXT(guided_next)
WRAP_UNSIGNED_NEXT(runtime_next)

bool __real_GOMP_loop_dynamic_start(LOOP_PARAMETERS, CHUNKED_PARAMETERS);
bool __real_GOMP_loop_ull_dynamic_start(bool up, LOOP_PARAMETERS, CHUNKED_PARAMETERS);

bool __wrap_GOMP_loop_dynamic_start(LOOP_PARAMETERS, CHUNKED_PARAMETERS) {
  if (!is_own_loop(chunk)) {
    begin_loop(signed_iterations(LOOP_ARGUMENTS).count);
    return let_others_enter(__real_GOMP_loop_dynamic_start(LOOP_ARGUMENTS, CHUNKED_ARGUMENTS));
  }
  start_own_loop(signed_iterations(LOOP_ARGUMENTS), chunk);
  return next_own_chunk(from, to);
}

bool __wrap_GOMP_loop_ull_dynamic_start(bool up, LOOP_PARAMETERS, CHUNKED_PARAMETERS) {
  if (!is_own_loop(chunk)) {
    begin_loop(unsigned_iterations(up, LOOP_ARGUMENTS).count);
    return let_others_enter(
        up ? __real_GOMP_loop_ull_dynamic_start(up, LOOP_ARGUMENTS, CHUNKED_ARGUMENTS)
           : __real_GOMP_loop_dynamic_start(LOOP_ARGUMENTS, CHUNKED_ARGUMENTS));
  }
  start_own_loop(unsigned_iterations(up, LOOP_ARGUMENTS), chunk);
  return next_own_chunk(from, to);
}

bool __wrap_GOMP_loop_dynamic_next(Word* from, Word* to) {
  return this_member().loop.is_running
             ? next_own_chunk(from, to)
             : after_next_request(__real_GOMP_loop_dynamic_next(from, to));
}

bool __wrap_GOMP_loop_ull_dynamic_next(Word* from, Word* to) {
  return __wrap_GOMP_loop_dynamic_next(from, to);
}

// A loop that asks for no range only registers the reductions.
unsigned __wrap_GOMP_sections2_start(unsigned count, void* reductions, void** memory) {
  __wrap_GOMP_loop_start(0, 1, 1, 0, 0, nullptr, nullptr, reductions, memory);
  return GOMP_sections_start(count);
}

}  // extern "C"
