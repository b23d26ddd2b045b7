// On one core, a mutex or an atomic variable costs little. A spin lock still stalls every thread
// whenever its holder is preempted. So the linker redirects the start of a thread here (see
// toolchain/flags.cpp), and the starter waits until the new thread has ended or sleeps. If that
// takes too long, a thread may be spinning until the others have started, and nobody waits any
// more.
#include "harness/uncontended_threads.hpp"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "harness/keep_caller.hpp"
#include "harness/tasks.hpp"

namespace forkjoin::harness {
namespace {

// At this rate 128 threads take nearly as long as unless_too_slow() waits. What one thread leaves
// is the next one's, so that a single delay changes nothing.
constexpr double seconds_for_a_thread = 0.012;
constexpr double seconds_in_reserve = 0.1;
constexpr long shortest_sleep_microseconds = 100;

std::atomic<bool> starter_waits = false;
std::atomic<double> deadline = 0;  // On the process's CPU clock.
std::atomic<long> microseconds_of_last_thread = 0;

void wait_for_new_thread() {
  if (!starter_waits) {
    return;
  }
  const double start = read_seconds(CLOCK_PROCESS_CPUTIME_ID);
  const auto is_running = [](const TaskState& task) {
    return task.id != gettid() && task.activity == Activity::running;
  };
  deadline += seconds_for_a_thread;
  double spent = 0;
  // Threads tend to take equally long, so one look is usually enough.
  long sleep = microseconds_of_last_thread;
  do {
    sleep_briefly(std::max(sleep, shortest_sleep_microseconds));
    sleep /= 8;
    spent = read_seconds(CLOCK_PROCESS_CPUTIME_ID) - start;
    if (start + spent > deadline) {
      starter_waits = false;
    }
  } while (starter_waits && std::ranges::any_of(program_tasks(), is_running));
  microseconds_of_last_thread = static_cast<long>(spent * 1e6);
}

}  // namespace

UncontendedThreads::UncontendedThreads() {
  cpu_set_t mask;
  CPU_ZERO(&mask);
  CPU_SET(sched_getcpu(), &mask);
  sched_setaffinity(0, sizeof mask, &mask);
  deadline = read_seconds(CLOCK_PROCESS_CPUTIME_ID) + seconds_in_reserve;
  starter_waits = true;
}

UncontendedThreads::~UncontendedThreads() {
  starter_waits = false;
}

}  // namespace forkjoin::harness

extern "C" {

int __real_pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*work)(void*),
                          void* argument);
void __real__ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE(
    void* thread, void* state, void (*unused)());

int __wrap_pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*work)(void*),
                          void* argument) {
  const forkjoin::harness::KeepCaller caller(__builtin_return_address(0));
  const int error = __real_pthread_create(thread, attributes, work, argument);
  forkjoin::harness::wait_for_new_thread();
  return error;
}

// std::thread::_M_start_thread
void __wrap__ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE(
    void* thread, void* state, void (*unused)()) {
  const forkjoin::harness::KeepCaller caller(__builtin_return_address(0));
  __real__ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE(
      thread, state, unused);
  forkjoin::harness::wait_for_new_thread();
}

}  // extern "C"
