// Calls with very many threads or elements, which can expose a wrong answer but never run a slow
// one into the grader's limits. A call runs on a thread of its own while the test's thread watches
// what it spends. It cannot be cancelled, so one that spends too much runs until the process ends.
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>

#include "forkjoin/test.hpp"
#include "forkjoin/threads.hpp"
#include "harness/channel.hpp"
#include "harness/tasks.hpp"
#include "harness/thread_exit.hpp"

namespace forkjoin {
namespace {

// Half of the grader's default limits, for the whole run, and the share of one call.
constexpr double seconds_for_the_run = 5;
constexpr long kilobytes_for_the_run = 1L << 20;
constexpr double seconds_for_a_call = 2;

constexpr long poll_microseconds = 10'000;
constexpr int polls_between_deadlock_checks = 25;

std::atomic<bool> call_returned = false;
std::atomic<bool> sanitizer_is_reporting = false;
bool call_was_abandoned = false;

// Like the grader's clock, this runs neither while the program waits for a core nor faster on many.
class Stopwatch {
 public:
  double seconds() const {
    return std::min(harness::seconds_now() - wall_start_,
                    harness::read_seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu_start_);
  }

 private:
  double wall_start_ = harness::seconds_now();
  double cpu_start_ = harness::read_seconds(CLOCK_PROCESS_CPUTIME_ID);
};

const Stopwatch run_stopwatch;

bool run_is_near_a_limit() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return run_stopwatch.seconds() > seconds_for_the_run || usage.ru_maxrss > kilobytes_for_the_run;
}

// `previous` holds the states that the last check saw.
bool others_are_deadlocked(std::vector<harness::TaskState>& previous) {
  std::vector<harness::TaskState> others = harness::program_tasks();
  std::erase_if(others, [](const harness::TaskState& task) { return task.id == gettid(); });
  const bool unchanged = others == previous;
  previous = others;
  return unchanged && std::ranges::all_of(others, [](const harness::TaskState& task) {
           return task.activity == harness::Activity::blocked;
         });
}

// Returns false if the call must be abandoned. A sanitizer ends the process after its report, and
// the watchdog ends a deadlock once this thread waits too.
bool wait_for_the_call() {
  const Stopwatch call_stopwatch;
  std::vector<harness::TaskState> states;
  for (int poll = 1; !call_returned && !sanitizer_is_reporting; ++poll) {
    if (call_stopwatch.seconds() > seconds_for_a_call || run_is_near_a_limit()) {
      return false;
    }
    if (poll % polls_between_deadlock_checks == 0 && others_are_deadlocked(states)) {
      break;
    }
    harness::sleep_briefly(poll_microseconds);
  }
  return true;
}

// No static object may be destroyed while the abandoned call can still use it.
void exit_without_destructors() {
  std::fflush(stdout);
  _exit(0);
}

// The suites Parallelism and Budget have runs of their own.
bool is_in_the_last_suite() {
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  std::string_view last;
  for (int i = 0; i < tests.total_test_suite_count(); ++i) {
    const std::string_view name = tests.GetTestSuite(i)->name();
    last = name == "Parallelism" || name == "Budget" ? last : name;
  }
  return last == "Large" && last == tests.current_test_suite()->name();
}

}  // namespace

void unless_too_slow(const std::function<void()>& work) {
  ASSERT_TRUE(is_in_the_last_suite())
      << "This test belongs in the suite Large, which comes last in test.cpp.";
  if (an_earlier_test_failed() || call_was_abandoned) {
    return;
  }
  if (run_is_near_a_limit()) {
    harness::send({"abandoned"});
    return;
  }
  call_returned = false;
  std::thread caller([work] {
    harness::run_as_test_thread(work);
    call_returned = true;
  });
  if (wait_for_the_call()) {
    caller.join();
  } else {
    call_was_abandoned = true;
    harness::send({"abandoned"});
    caller.detach();
    std::atexit(exit_without_destructors);
  }
}

}  // namespace forkjoin

// The sanitizers call these when they begin a report, which takes long among many busy threads.
extern "C" void __ubsan_on_report() {
  forkjoin::sanitizer_is_reporting = true;
}

extern "C" void __asan_on_error() {
  forkjoin::sanitizer_is_reporting = true;
}
