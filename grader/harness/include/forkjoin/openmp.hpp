// Tests for OpenMP code on very large teams, and on teams that are smaller than asked for.
#pragma once

#include <omp.h>

#include <cstddef>
#include <exception>
#include <functional>

#include "forkjoin/test.hpp"
#include "forkjoin/threads.hpp"

namespace forkjoin {

using TeamTest = std::function<void(std::size_t n, int threads)>;

namespace detail {

// An answer may keep smaller inputs on one thread.
inline constexpr std::size_t above_any_cutoff = 100'003;

inline void ask_for(int threads, std::size_t n, const TeamTest& test) {
  if (!testing::Test::HasFailure()) {
    omp_set_num_threads(threads);
    test(n, threads);
  }
}

inline void get_fewer_than(int threads, const char* granted, const TeamTest& test) {
  circumstance = {
      .label = "OpenMP grants",
      .text = granted,
      .advice =
          "A team may be smaller than omp_get_max_threads() or `num_threads` says. Divide the work "
          "with `omp for`, or by omp_get_num_threads() inside the parallel region. "};
  ask_for(threads, 13, test);
  ask_for(threads, above_any_cutoff, test);
}

// A real outer region would share out the answer's orphaned `omp for` among its own threads.
inline void as_in_a_nested_call(const TeamTest& test) {
  omp_set_max_active_levels(0);
  get_fewer_than(4, "1 thread, as inside another parallel region", test);
}

// Only a `teams` region can set the thread limit while the program runs.
inline void under_a_thread_limit(const TeamTest& test) {
  std::exception_ptr thrown;
#pragma omp teams num_teams(1) thread_limit(3)
  try {
    get_fewer_than(8, "3 threads, as with OMP_THREAD_LIMIT=3", test);
  } catch (...) {
    thrown = std::current_exception();  // No exception may leave an OpenMP region.
  }
  if (thrown) {
    std::rethrow_exception(thrown);
  }
}

inline void with_dynamic_adjustment(const TeamTest& test) {
  omp_set_dynamic(1);
  get_fewer_than(many_threads, "a thread for each idle core, as with OMP_DYNAMIC=true", test);
}

// Undoes the settings even if an exception ends the test, as one does on MPI's other ranks.
class UsualSettings {
 public:
  UsualSettings() = default;
  UsualSettings(const UsualSettings&) = delete;
  UsualSettings& operator=(const UsualSettings&) = delete;
  ~UsualSettings() {
    circumstance = {};
    omp_set_num_threads(threads_);
    omp_set_max_active_levels(levels_);
    omp_set_dynamic(0);
  }

 private:
  int threads_ = omp_get_max_threads();
  int levels_ = omp_get_max_active_levels();
};

}  // namespace detail

// Calls omp_set_num_threads(threads) and then test(n, threads), where n is a size for the input.
// OpenMP grants fewer threads than that, in each of the ways in which it may. It stops at the first
// failure.
inline void on_smaller_teams(const TeamTest& test) {
  const auto run = [&](void (*variant)(const TeamTest&)) {
    const detail::UsualSettings restore;
    variant(test);
  };
  run(detail::as_in_a_nested_call);
  // The race check uses LLVM's runtime, in which these two follow other rules.
  if (!is_race_check()) {
    run(detail::under_a_thread_limit);
    run(detail::with_dynamic_adjustment);
  }
}

// For the suite `Large`. Calls omp_set_num_threads(threads) and then test(n, threads) through
// unless_too_slow(), with `many_threads`.
inline void on_a_large_team(const TeamTest& test) {
  const auto run = [test](int threads, std::size_t n) {
    const detail::UsualSettings restore;
    detail::circumstance.advice =
        "A team may be of any size. Is there room for every thread's result? ";
    detail::ask_for(threads, n, test);
  };
  if (is_race_check()) {
    // Archer stays on the main thread, where a call cannot be abandoned. Threads that spin for
    // their turn take a quarter of the time on a team of half the size.
    run(many_threads / 2, 1009);
    return;
  }
  unless_too_slow([run] {
    run(many_threads, 1009);
    run(many_threads, detail::above_any_cutoff);
  });
}

}  // namespace forkjoin
