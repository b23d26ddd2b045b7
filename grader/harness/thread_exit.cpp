#include "harness/thread_exit.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>

#include "harness/channel.hpp"
#include "harness/tasks.hpp"

extern "C" {
[[gnu::weak]] int omp_get_level();
[[noreturn]] void __real_pthread_exit(void* result);
[[noreturn]] void __real_thrd_exit(int result);
}

namespace forkjoin::harness {
namespace {

pid_t guarded_process = 0;
thread_local bool is_test_thread = false;

// Besides the main thread. A free slot holds 0.
std::array<std::atomic<pid_t>, 256> test_threads;

void stop_unless_own_thread() {
  const bool is_openmp_thread = omp_get_level != nullptr && omp_get_level() > 0;
  if (thread_exits_are_forbidden() &&
      (gettid() == getpid() || is_test_thread || is_openmp_thread)) {
    print_stack();
    report_thread_exit();
  }
}

}  // namespace

void forbid_thread_exits() {
  guarded_process = getpid();
}

bool thread_exits_are_forbidden() {
  return guarded_process == getpid();
}

void run_as_test_thread(const std::function<void()>& work) {
  is_test_thread = true;
  auto* const slot = std::ranges::find_if(test_threads, [id = gettid()](auto& candidate) {
    pid_t none = 0;
    return candidate.compare_exchange_strong(none, id);
  });
  work();
  // Not in a destructor, which cancelling the thread would run too.
  if (slot != test_threads.end()) {
    *slot = 0;
  }
}

void check_test_threads() {
  const auto has_vanished = [](const std::atomic<pid_t>& slot) {
    const pid_t id = slot;
    return id != 0 && sched_getscheduler(id) < 0 && errno == ESRCH && slot == id;
  };
  if (main_thread_has_ended() || std::ranges::any_of(test_threads, has_vanished)) {
    report_thread_exit();
  }
}

void report_thread_exit() {
  die("crash", "the program exited early: your code ended the thread that called it",
      "Return from your function. Only a thread that you started may call pthread_exit().");
}

}  // namespace forkjoin::harness

// The linker redirects the calls here (see toolchain/flags.cpp).
extern "C" {

[[noreturn]] void __wrap_pthread_exit(void* result) {
  forkjoin::harness::stop_unless_own_thread();
  __real_pthread_exit(result);
}

[[noreturn]] void __wrap_thrd_exit(int result) {
  forkjoin::harness::stop_unless_own_thread();
  __real_thrd_exit(result);
}
}
