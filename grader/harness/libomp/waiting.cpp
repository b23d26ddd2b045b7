// Even with a passive wait policy, libomp spins while it waits for a task or for a turn in an
// ordered loop, and calls sched_yield as it does. The spinning is charged to the answer's time, and
// on a busy machine each yield gives a whole time slice to another program. So the linker makes
// libomp's sched_yield the function below, which returns at once in a short wait and sleeps in a
// long one.
#include "harness/libomp/waiting.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdint>
#include <ctime>

#include "harness/work_watch.hpp"

namespace {

constexpr int calls_before_sleep = 4;
constexpr long shortest_sleep_nanoseconds = 50'000;
constexpr long longest_sleep_nanoseconds = 4'000'000;

std::atomic<unsigned> wake_ups = 0;
std::atomic<int> sleepers = 0;

// A wait lasts until the thread runs the answer's code again.
struct Wait {
  std::uint64_t blocks_before = 0;
  int calls = 0;
  long sleep_nanoseconds = shortest_sleep_nanoseconds;
  unsigned wake_ups_seen = 0;  // Before libomp last tested its condition.
};
thread_local Wait current_wait;

}  // namespace

void forkjoin::harness::wake_waiting_threads() {
  ++wake_ups;
  if (sleepers > 0) {
    syscall(SYS_futex, &wake_ups, FUTEX_WAKE_PRIVATE, INT_MAX);
  }
}

extern "C" {

int forkjoin_libomp_yield() {
  Wait& wait = current_wait;
  if (const auto blocks = forkjoin::harness::blocks_run_by_this_thread();
      blocks != wait.blocks_before) {
    wait = {.blocks_before = blocks};
  }
  if (wait.calls < calls_before_sleep) {
    ++wait.calls;
  } else {
    const int saved = errno;
    const timespec timeout{.tv_sec = 0, .tv_nsec = wait.sleep_nanoseconds};
    ++sleepers;
    syscall(SYS_futex, &wake_ups, FUTEX_WAIT_PRIVATE, wait.wake_ups_seen, &timeout);
    --sleepers;
    wait.sleep_nanoseconds = std::min(longest_sleep_nanoseconds, wait.sleep_nanoseconds * 3 / 2);
    errno = saved;
  }
  wait.wake_ups_seen = wake_ups;
  return 0;
}

// The answer's own calls keep their meaning.
int __wrap_sched_yield() {
  return static_cast<int>(syscall(SYS_sched_yield));
}

}  // extern "C"
