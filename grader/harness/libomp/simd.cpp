// `omp simd` lets the compiler run each statement for several iterations before it runs the next
// statement. That keeps a lexically forward dependence, as in `a[i] = a[i + 1]`, and OpenMP allows
// those. It breaks a lexically backward one, as in `a[i + 1] = a[i]` or `sum += a[i]`.
//
// The iterations run in order, and a table holds the last read and the last write of each address.
// Suppose that an access conflicts with one that instruction A made fewer than `safelen` iterations
// ago. If A has already run in this iteration, the dependence is forward. If A runs later in this
// iteration, it is backward, and is reported. The tables may lose entries, which can hide a
// dependence but not invent one.
#include "harness/libomp/simd.hpp"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <utility>

#include "harness/keep_caller.hpp"
#include "support/openmp_markers.hpp"

extern "C" {
void __sanitizer_symbolize_pc(void* site, const char* format, char* text, std::size_t size);
int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void*, std::size_t),
                                              void (*on_free)(const volatile void*));
}

namespace forkjoin::harness {

constinit thread_local bool is_searching_simd = false;

namespace {

constexpr std::uint64_t iterations_per_run = 4096;
// Once a thread has searched so many iterations, it searches only some runs of its loops.
constexpr std::uint64_t iterations_before_sampling = 200'000;
constexpr unsigned sampling_period = 17;

struct Access {
  void* site = nullptr;
  std::uint64_t iteration = 0;
  bool writes = false;
};

struct Cell {
  const void* address = nullptr;
  Access read;
  Access write;
};

struct Conflict {
  Access earlier;
  Access later;
};

struct Search {
  // It counts on through all loops, so the tables need no clearing.
  std::uint64_t iteration = 0;
  std::uint64_t iterations_searched = 0;
  std::uint64_t lanes = 0;
  unsigned runs = 0;
  const void* private_stack_end = nullptr;
  std::array<Cell, 4093> cells;
  std::array<std::uint64_t, 4093> last_iteration_of_site = {};
  std::array<Conflict, 16> conflicts;  // Of this iteration, with a direction that is not yet known.
  std::size_t conflict_count = 0;
};

thread_local SimdLoop* innermost_loop = nullptr;
thread_local Search* search = nullptr;

template <typename Table>
auto& entry_for(Table& table, const void* key) {
  return table[reinterpret_cast<std::uintptr_t>(key) % table.size()];
}

std::string describe(const Access& access, const std::string& subject) {
  std::string text = subject + (access.writes ? " writes\n" : " reads\n");
  std::array<char, 8192> frames = {};  // One string for each inlined call.
  __sanitizer_symbolize_pc(access.site, "    #%n %s:%l\n", frames.data(), frames.size() - 2);
  for (const char* frame = frames.data(); *frame != 0; frame += std::strlen(frame) + 1) {
    text += frame;
  }
  return text;
}

// In the form of the sanitizer's own reports, for checks/sanitizer_report.cpp.
[[noreturn]] void report(const Conflict& conflict) {
  static std::atomic_flag is_reporting;
  while (is_reporting.test_and_set()) {
    pause();
  }
  is_searching_simd = false;
  const std::string text = "\nERROR: dependence under omp simd\n" +
                           describe(conflict.earlier, "An earlier iteration") +
                           describe(conflict.later, "A later iteration");
  syscall(SYS_write, STDERR_FILENO, text.data(), text.size());
  syscall(SYS_exit_group, 1);
  std::abort();
}

void note_conflict(const Access& earlier, const Access& later) {
  const std::uint64_t distance = later.iteration - earlier.iteration;
  if (earlier.site != nullptr && distance > 0 && distance < search->lanes &&
      entry_for(search->last_iteration_of_site, earlier.site) != later.iteration &&
      search->conflict_count < search->conflicts.size()) {
    search->conflicts[search->conflict_count++] = {.earlier = earlier, .later = later};
  }
}

// Memory that an iteration allocates may have been an earlier one's, and a lock orders iterations.
// The compiler vectorises neither.
void stop_searching() {
  is_searching_simd = false;
}

}  // namespace

SimdLoop::SimdLoop() : outer_(std::exchange(innermost_loop, this)) {
  [[maybe_unused]] static const int installed = __sanitizer_install_malloc_and_free_hooks(
      [](const volatile void*, std::size_t) { stop_searching(); },
      [](const volatile void*) { stop_searching(); });
}

SimdLoop::~SimdLoop() {
  next_iteration(false);
  innermost_loop = outer_;
}

SimdLoop& SimdLoop::innermost() {
  return *innermost_loop;
}

std::uint64_t SimdLoop::plan_search(std::uint64_t iterations, std::uint64_t safelen) {
  if (is_searching_simd) {  // This loop is a part of one iteration of another.
    return 0;
  }
  thread_local const auto owned = std::make_unique<Search>();
  search = owned.get();
  if (search->iterations_searched > iterations_before_sampling &&
      ++search->runs % sampling_period != 0) {
    return 0;
  }
  search->lanes = std::min<std::uint64_t>(safelen, most_simd_lanes);
  search->iteration += most_simd_lanes;
  search->private_stack_end = this;
  searches_ = true;
  is_searching_simd = true;
  return std::min(iterations, iterations_per_run);
}

void SimdLoop::next_iteration(bool is_searched) {
  if (searches_) {
    searches_ = is_searching_simd = is_searching_simd && is_searched;
    ++search->iteration;
    ++search->iterations_searched;
    search->conflict_count = 0;
  }
}

void note_simd_access(const void* address, bool writes, void* site) {
  for (std::size_t i = 0; i < search->conflict_count; ++i) {
    if (search->conflicts[i].earlier.site == site) {
      report(search->conflicts[i]);
    }
  }
  const Access access{.site = site, .iteration = search->iteration, .writes = writes};
  entry_for(search->last_iteration_of_site, site) = access.iteration;
  // Each lane has its own copy of the body's variables and of those in the loop's clauses.
  if (address >= __builtin_frame_address(0) && address < search->private_stack_end) {
    return;
  }
  Cell& cell = entry_for(search->cells, address);
  if (cell.address != address) {
    cell = {.address = address};
  }
  note_conflict(cell.write, access);
  if (writes) {
    note_conflict(cell.read, access);
  }
  (writes ? cell.write : cell.read) = access;
}

}  // namespace forkjoin::harness

extern "C" int __forkjoin_pthread_mutex_lock(pthread_mutex_t* mutex) {
  const forkjoin::harness::KeepCaller caller(__builtin_return_address(0));
  forkjoin::harness::stop_searching();
  return pthread_mutex_lock(mutex);
}
