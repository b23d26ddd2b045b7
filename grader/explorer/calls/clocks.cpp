// Clocks and sleeps in virtual time, and random numbers that are the same in each execution.
#include <sched.h>
#include <sys/time.h>
#include <threads.h>
#include <unistd.h>

#include "explorer/calls/cancellation.hpp"
#include "explorer/calls/entry.hpp"
#include "explorer/scheduler.hpp"

namespace forkjoin::explorer {
namespace {

Time time_now(const void* pc) {
  if (!is_observed()) {
    return execution == nullptr ? start_of_time : execution->now;
  }
  const Entry entry(pc);
  return read_clock();
}

int sleep_till(Time deadline, const void* pc) {
  cancellation_point(pc, [&] {
    sleep_until(deadline);
    return 1;
  });
  return 0;
}

int sleep_for(const timespec& duration, const void* pc) {
  return sleep_till(deadline_after(&duration), pc);
}

}  // namespace

extern "C" {

int clock_gettime(clockid_t /*clock*/, timespec* result) noexcept {
  const Time time = time_now(__builtin_return_address(0));
  *result = {.tv_sec = time / one_second, .tv_nsec = time % one_second};
  return 0;
}

int timespec_get(timespec* result, int base) noexcept {
  clock_gettime(CLOCK_REALTIME, result);
  return base;
}

int gettimeofday(timeval* result, void* /*zone*/) noexcept {
  const Time time = time_now(__builtin_return_address(0));
  *result = {.tv_sec = time / one_second, .tv_usec = time % one_second / 1000};
  return 0;
}

time_t time(time_t* result) noexcept {
  const time_t seconds = time_now(__builtin_return_address(0)) / one_second;
  return result == nullptr ? seconds : *result = seconds;
}

clock_t clock() noexcept {
  return (time_now(__builtin_return_address(0)) - start_of_time) / (one_second / CLOCKS_PER_SEC);
}

int nanosleep(const timespec* duration, timespec* /*left*/) {
  return sleep_for(*duration, __builtin_return_address(0));
}

int thrd_sleep(const timespec* duration, timespec* /*left*/) {
  return sleep_for(*duration, __builtin_return_address(0));
}

int clock_nanosleep(clockid_t /*clock*/, int flags, const timespec* time, timespec* /*left*/) {
  return sleep_till((flags & TIMER_ABSTIME) != 0 ? time_of(time) : deadline_after(time),
                    __builtin_return_address(0));
}

int usleep(useconds_t microseconds) {
  return sleep_for(
      {.tv_sec = microseconds / 1'000'000, .tv_nsec = microseconds % 1'000'000 * 1000L},
      __builtin_return_address(0));
}

unsigned sleep(unsigned seconds) {
  return sleep_for({.tv_sec = seconds, .tv_nsec = 0}, __builtin_return_address(0));
}

int sched_yield() noexcept {
  FORKJOIN_ENTER;
  yield();
  return 0;
}

void thrd_yield() {
  FORKJOIN_ENTER;
  yield();
}

// std::random_device::_M_getval
unsigned _ZNSt13random_device9_M_getvalEv(void* /*device*/) {
  static std::uint64_t state = 0;
  state = (state * 6364136223846793005) + 1442695040888963407;
  return state >> 32;
}

}  // extern "C"
}  // namespace forkjoin::explorer
