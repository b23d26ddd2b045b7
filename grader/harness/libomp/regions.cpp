// Stands in for the calls that start a parallel region and for its barriers, to give each thread a
// Member and an implicit task.
#include "harness/libomp/regions.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <utility>

#include "harness/gomp.hpp"
#include "harness/libomp/locks.hpp"
#include "harness/libomp/sanitizer.hpp"
#include "harness/libomp/simd.hpp"
#include "harness/libomp/task_order.hpp"
#include "support/openmp_markers.hpp"

extern "C" {
void __wrap_GOMP_barrier();
int omp_get_num_threads();
int __real_omp_get_thread_num();
}

namespace forkjoin::harness {
namespace {

thread_local Member* current_member = nullptr;
std::atomic<std::uint64_t> regions_started = 0;

// A hash table that counts the runs of each region.
unsigned count_run(TaskBody body) {
  struct Entry {
    std::atomic<TaskBody> body;
    std::atomic<unsigned> runs;
  };
  static std::array<Entry, 1021> table;
  const auto hash = reinterpret_cast<std::uintptr_t>(body);
  for (std::size_t probe = 0; probe < table.size(); ++probe) {
    Entry& entry = table[(hash + probe) % table.size()];
    if (TaskBody found = nullptr;
        entry.body.compare_exchange_strong(found, body) || found == body) {
      return entry.runs++;
    }
  }
  return 0;
}

// A loop that starts together with its region.
struct CombinedLoop {
  Iterations iterations;
  std::uint64_t chunk = 0;
};

// The threads get it instead of the region's variables.
struct Region {
  void* reductions = nullptr;  // libomp looks for them in the first word.
  TaskBody body = nullptr;
  void* variables = nullptr;
  unsigned sections = 0;
  std::optional<CombinedLoop> loop;
  Team team;
  RegionTasks tasks;
};

void end_loop() {
  if (std::exchange(this_member().is_in_empty_loop, false)) {
    AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
  }
}

void run_body(Region& region, Member member) {
  member.team = &region.team;
  member.sections = region.sections;
  Member* outer = std::exchange(current_member, &member);
  if (region.loop) {
    start_own_loop(region.loop->iterations, region.loop->chunk);
  }
  region.body(region.variables);
  current_member = outer;
}

void run_member(void* shared) {
  Region& region = *static_cast<Region*>(shared);
  TaskNode& task = TaskNode::start_implicit(region.tasks);
  run_body(region, {.number = static_cast<unsigned>(__real_omp_get_thread_num()),
                    .team_size = static_cast<unsigned>(omp_get_num_threads())});
  task.finish();
}

bool marks_simd_loop(unsigned threads) {
  return threads >= simd_loop_marker && threads <= for_simd_nowait_marker;
}

void run_simd_loop(Region& region, unsigned marker) {
  const SimdLoop searched;
  run_body(region,
           {.is_simd_loop = true, .sharer = marker != simd_loop_marker ? &this_member() : nullptr});
  if (marker == for_simd_marker) {
    __wrap_GOMP_barrier();
  }
}

// `start` calls libomp, with run_member() and the region.
template <typename Start>
void run_region(Region& region, unsigned threads, const Start& start) {
  if (marks_simd_loop(threads)) {
    run_simd_loop(region, threads);
    return;
  }
  region.team.earlier_runs = count_run(region.body);
  region.tasks.serial_number = ++regions_started;
  region.tasks.outer_phase = TaskNode::current().phase();
  start();
  for (SyncPoint& finished : region.tasks.finished) {
    __tsan_acquire(&finished);
  }
}

bool is_unshared_simd_loop(const Member& member) {
  return member.is_simd_loop && member.sharer == nullptr;
}

template <typename Result>
Result pass_barrier(Result (*barrier)()) {
  struct FollowTasks {
    ~FollowTasks() { TaskNode::current().follow_barrier(); }
  };
  end_loop();
  if (is_unshared_simd_loop(this_member())) {
    return Result();
  }
  note_locks_at_barrier();
  const FollowTasks afterwards;
  return barrier();
}

}  // namespace

Member& this_member() {
  thread_local Team no_team;
  thread_local Member alone{.team = &no_team};
  return current_member != nullptr ? *current_member : alone;
}

void begin_loop(std::uint64_t iterations) {
  if (iterations == 0 && !std::exchange(this_member().is_in_empty_loop, true)) {
    AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
  }
}

bool is_ending_simd_loop() {
  return current_member != nullptr && is_unshared_simd_loop(*current_member) &&
         !current_member->loop.is_running;
}

#define WRAP_BARRIER(Result, name)           \
  Result __real_GOMP_##name();               \
  Result __wrap_GOMP_##name() {              \
    return pass_barrier(__real_GOMP_##name); \
  }

#define REGION_PARAMETERS TaskBody body, void *variables, unsigned threads
#define RUNTIME_PARAMETERS long start, long end, long step
#define RUNTIME_ARGUMENTS start, end, step
#define CHUNKED_PARAMETERS RUNTIME_PARAMETERS, long chunk
#define CHUNKED_ARGUMENTS RUNTIME_ARGUMENTS, chunk

#define WRAP_PARALLEL_LOOP(name, KIND)                                                          \
  void __real_GOMP_parallel_loop_##name(REGION_PARAMETERS, KIND##_PARAMETERS, unsigned flags);  \
  void __wrap_GOMP_parallel_loop_##name(REGION_PARAMETERS, KIND##_PARAMETERS, unsigned flags) { \
    Region region{.body = body, .variables = variables};                                        \
    run_region(region, threads, [&] {                                                           \
      __real_GOMP_parallel_loop_##name(run_member, &region, threads, KIND##_ARGUMENTS, flags);  \
    });                                                                                         \
  }

extern "C" {

void __real_GOMP_loop_end_nowait();
void __real_GOMP_parallel(REGION_PARAMETERS, unsigned flags);
unsigned __real_GOMP_parallel_reductions(REGION_PARAMETERS, unsigned flags);
void __real_GOMP_parallel_loop_dynamic(REGION_PARAMETERS, CHUNKED_PARAMETERS, unsigned flags);

void __wrap_GOMP_parallel(REGION_PARAMETERS, unsigned flags) {
  Region region{.body = body, .variables = variables};
  run_region(region, threads, [&] { __real_GOMP_parallel(run_member, &region, threads, flags); });
}

void __wrap_GOMP_parallel_sections(REGION_PARAMETERS, unsigned sections, unsigned flags) {
  Region region{.body = body, .variables = variables, .sections = sections};
  run_region(region, threads, [&] { __real_GOMP_parallel(run_member, &region, threads, flags); });
}

unsigned __wrap_GOMP_parallel_reductions(REGION_PARAMETERS, unsigned flags) {
  Region region{
      .reductions = *static_cast<void**>(variables), .body = body, .variables = variables};
  unsigned team_size = 0;
  run_region(region, threads, [&] {
    team_size = __real_GOMP_parallel_reductions(run_member, &region, threads, flags);
  });
  return team_size;
}

void __wrap_GOMP_parallel_loop_dynamic(REGION_PARAMETERS, CHUNKED_PARAMETERS, unsigned flags) {
  Region region{.body = body, .variables = variables};
  if (marks_simd_loop(threads) || marks_own_loop(chunk)) {
    region.loop = {.iterations = signed_iterations(start, end, step),
                   .chunk = static_cast<std::uint64_t>(chunk)};
  }
  run_region(region, threads, [&] {
    if (region.loop) {
      __real_GOMP_parallel(run_member, &region, threads, flags);
    } else {
      __real_GOMP_parallel_loop_dynamic(run_member, &region, threads, CHUNKED_ARGUMENTS, flags);
    }
  });
}

WRAP_PARALLEL_LOOP(static, CHUNKED)
WRAP_PARALLEL_LOOP(guided, CHUNKED)
WRAP_PARALLEL_LOOP(runtime, RUNTIME)
WRAP_PARALLEL_LOOP(nonmonotonic_dynamic, CHUNKED)
WRAP_PARALLEL_LOOP(nonmonotonic_guided, CHUNKED)
WRAP_PARALLEL_LOOP(nonmonotonic_runtime, RUNTIME)
WRAP_PARALLEL_LOOP(maybe_nonmonotonic_runtime, RUNTIME)

void __wrap_GOMP_loop_end_nowait() {
  end_loop();
  __real_GOMP_loop_end_nowait();
}

WRAP_BARRIER(void, barrier)
WRAP_BARRIER(void, loop_end)
WRAP_BARRIER(void, sections_end)
WRAP_BARRIER(bool, barrier_cancel)
WRAP_BARRIER(bool, loop_end_cancel)
WRAP_BARRIER(bool, sections_end_cancel)

}  // extern "C"

}  // namespace forkjoin::harness
