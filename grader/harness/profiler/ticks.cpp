// Each thread has a timer on the wall clock, so a thread that waits is sampled too. The intervals
// are random, so that they cannot fall in step with a loop. This file replaces pthread_create, for
// the C++ library and for OpenMP as well, to give each new thread its timer.
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <memory>

#include "harness/profiler/recorder.hpp"
#include "harness/tasks.hpp"

namespace forkjoin::profiler {
namespace {

struct Ticker {
  timer_t timer{};
  bool is_on = false;
  std::uint32_t thread = 0;
  std::uint32_t random = 0;
  double last_time = 0;
  double last_cpu_time = 0;
};

thread_local constinit Ticker ticker;
std::atomic<int> live_threads = 0;
int usable_cores = 0;  // 0 until the ticks start.

// Threads that outnumber the cores are interrupted less often, or they would do nothing else.
double mean_interval() {
  return recorder.settings.period * std::max(1.0, live_threads / (usable_cores + 1.0));
}

// From 0 to 1.
double next_random() {
  ticker.random = (ticker.random * 1664525) + 1013904223;
  return ticker.random * 0x1p-32;
}

void set_timer(double seconds) {
  const auto nanoseconds = static_cast<long>(seconds * 1e9) + 1;
  const itimerspec once{.it_interval = {},
                        .it_value = {nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000}};
  timer_settime(ticker.timer, 0, &once, nullptr);
}

std::uintptr_t next_instruction(const ucontext_t& context) {
#if defined(__x86_64__)
  return context.uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
  return context.uc_mcontext.pc;
#else
  return 0;
#endif
}

struct StackWalk {
  RecordedSample& sample;
  std::uintptr_t interrupted;
  bool is_past_handler = false;
  std::size_t kept = 0;
  int frames_left = 24;
};

_Unwind_Reason_Code visit_frame(_Unwind_Context* frame, void* argument) {
  StackWalk& walk = *static_cast<StackWalk*>(argument);
  const std::uintptr_t address = _Unwind_GetIP(frame);
  if (!walk.is_past_handler) {
    walk.is_past_handler = address == walk.interrupted;
  } else if (const std::uint32_t place = recorder.place_of(address); place != 0) {
    walk.sample.callers[walk.kept++] = place;
  }
  return walk.kept < walk.sample.callers.size() && --walk.frames_left > 0 ? _URC_NO_REASON
                                                                          : _URC_END_OF_STACK;
}

void take_sample(const ucontext_t& context, double now, bool is_in_call) {
  const double cpu_time = harness::read_seconds(CLOCK_THREAD_CPUTIME_ID);
  RecordedSample sample{.time = now,
                        .seconds = static_cast<float>(now - ticker.last_time),
                        .cpu_seconds = static_cast<float>(cpu_time - ticker.last_cpu_time),
                        .call = recorder.call,
                        .thread = ticker.thread,
                        .place = recorder.place_of(next_instruction(context))};
  ticker.last_time = now;
  ticker.last_cpu_time = cpu_time;
  if (!is_in_call) {
    return;
  }
  StackWalk walk{sample, next_instruction(context)};
  _Unwind_Backtrace(visit_frame, &walk);
  if (const std::size_t index = recorder.sample_count++; index < most_recorded_samples) {
    recorder.samples[index] = sample;
  }
}

void on_tick(int /*signal*/, siginfo_t* /*info*/, void* raw_context) {
  if (!ticker.is_on) {
    return;
  }
  const int old_errno = errno;
  ucontext_t& context = *static_cast<ucontext_t*>(raw_context);
  const ProfilerSettings& settings = recorder.settings;
  const double now = harness::seconds_now();
  const bool is_in_call = recorder.is_in_call;
  // In a library the thread may hold the allocator's lock.
  const bool is_in_program = recorder.place_of(next_instruction(context)) != 0;
  if (is_in_call && is_in_program && settings.deadline > 0 &&
      now - recorder.first_start > settings.deadline) {
    cut_short();
  }
  if (settings.mode == ProfilerMode::sample) {
    take_sample(context, now, is_in_call);
  }
  if (settings.mode != ProfilerMode::step || !is_in_call || !is_in_program ||
      !start_burst(context, ticker.thread)) {
    schedule_tick();
  }
  errno = old_errno;
}

void start_timer(std::uint32_t thread) {
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGPROF;
  event._sigev_un._tid = gettid();
  if (timer_create(CLOCK_MONOTONIC, &event, &ticker.timer) != 0) {
    return;
  }
  ++live_threads;
  ticker.thread = thread;
  ticker.random = (thread + 1) * 2654435761U;
  // The first tick comes early, and stands for a whole interval. So even the threads that live for
  // less than one are seen in proportion to their time.
  const double skipped = next_random() * mean_interval();
  ticker.last_time = harness::seconds_now() - skipped;
  ticker.last_cpu_time = harness::read_seconds(CLOCK_THREAD_CPUTIME_ID) - skipped;
  ticker.is_on = true;
  set_timer(mean_interval() - skipped);
}

struct NewThread {
  void* (*work)(void*);
  void* argument;
  std::uint32_t number;
};

// pthread_exit runs its destructor too.
struct TimerOwner {
  explicit TimerOwner(std::uint32_t thread) { start_timer(thread); }
  TimerOwner(const TimerOwner&) = delete;
  TimerOwner& operator=(const TimerOwner&) = delete;
  ~TimerOwner() {
    if (ticker.is_on) {
      ticker.is_on = false;
      timer_delete(ticker.timer);
      --live_threads;
    }
  }
};

void* run_with_timer(void* argument) {
  const std::unique_ptr<NewThread> thread(static_cast<NewThread*>(argument));
  const TimerOwner owner(thread->number);
  return thread->work(thread->argument);
}

}  // namespace

void schedule_tick() {
  set_timer((0.5 + next_random()) * mean_interval());
}

void start_ticks() {
  // OpenMP has pinned this thread by now, so its mask does not tell.
  const char* threads = std::getenv("OMP_NUM_THREADS");
  usable_cores = threads == nullptr ? 1 : std::max(1L, std::strtol(threads, nullptr, 10));
  // Its first use is not safe in a signal handler.
  _Unwind_Backtrace([](_Unwind_Context*, void*) { return _URC_NO_REASON; }, nullptr);
  struct sigaction action = {};
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  action.sa_sigaction = on_tick;
  sigaction(SIGPROF, &action, nullptr);
  start_timer(0);
}

}  // namespace forkjoin::profiler

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                              void* (*work)(void*), void* argument) noexcept {
  using namespace forkjoin::profiler;
  static const auto create =
      reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
  const std::uint32_t number = ++recorder.threads_started;
  if (usable_cores == 0) {
    return create(thread, attributes, work, argument);
  }
  auto* const start = new (std::nothrow) NewThread{work, argument, number};
  const int error = start == nullptr ? EAGAIN : create(thread, attributes, run_with_timer, start);
  if (error != 0) {
    delete start;
  }
  return error;
}
