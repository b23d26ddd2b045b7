// Condition variables, POSIX semaphores and barriers, and futexes. The standard library makes its
// semaphores, latches, barriers, futures and atomic::wait of atomics and futexes.
#include <linux/futex.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdarg>

#include "explorer/atomics.hpp"
#include "explorer/calls/cancellation.hpp"
#include "explorer/calls/entry.hpp"
#include "explorer/calls/locks.hpp"
#include "explorer/races.hpp"
#include "explorer/scheduler.hpp"
#include "explorer/trace.hpp"

namespace forkjoin::explorer {
namespace {

struct Sleepers {
  std::vector<int> threads;
  const pthread_mutex_t* mutex = nullptr;  // That they gave to a condition variable.
};

// To initialise or destroy an object is to write it.
int write_object(const void* object, const void* pc) {
  if (is_observed()) {
    const Entry entry(pc);
    check_access(object, 1, Use::write);
  }
  return 0;
}

int fail_with(int error) {
  errno = error;
  return -1;
}

// The current thread joins the sleepers of `object`. Returns false if its deadline came first.
// `can_go_on` is what it needs once it is awake.
bool sleep_on(const void* object, const char* awaited, Time deadline, bool may_wake_spuriously,
              Condition can_go_on = {}) {
  const int self = current->id;
  std::vector<int>& sleepers = state_of<Sleepers>(object).threads;
  const bool wakes_spuriously = may_wake_spuriously && execution->terms.allows_anomalous_waits() &&
                                !current->polling.is_repeating && choose_anomaly(2) == 1;
  bool has_timed_out =
      !wakes_spuriously && (deadline <= execution->now || times_out_early(deadline));
  if (wakes_spuriously || has_timed_out) {
    trace([&] { return has_timed_out ? "wait times out" : "wakes spuriously"; });
    pass_turn(has_timed_out);
  } else {
    sleepers.push_back(self);
    const auto is_woken = [&] {
      return std::ranges::count(sleepers, self) == 0 && can_go_on.holds();
    };
    block({awaited, is_woken, deadline});
    has_timed_out = std::erase(sleepers, self) > 0;
    trace([&] { return has_timed_out ? "wait times out" : "wakes"; });
  }
  current->is_at_cancellation_point = false;
  block({for_a_lock, can_go_on});
  return !has_timed_out;
}

int wake(const void* object, int most) {
  std::vector<int>& sleepers = state_of<Sleepers>(object).threads;
  const int count = std::min(most, static_cast<int>(sleepers.size()));
  const bool wakes_all = count == std::ssize(sleepers);
  for (int i = 0; i < count; ++i) {
    const int woken = wakes_all ? sleepers.back() : choose_waiter(sleepers);
    std::erase(sleepers, woken);
    execution->threads[woken].awaited = for_a_lock;  // If for anything.
  }
  trace([&] {
    const std::string woken =
        count == 0 ? "nobody" : std::to_string(count) + (count == 1 ? " thread" : " threads");
    return "notifies " + woken;
  });
  return count;
}

int wait_on_condition(pthread_cond_t* condition, pthread_mutex_t* mutex, Time deadline) {
  // A notification that is sent without the mutex can come just before the wait.
  step(condition);
  check_access(condition, 1, Use::atomic_read);
  auto& sleepers = state_of<Sleepers>(condition);
  if (std::exchange(sleepers.mutex, mutex) != mutex && !sleepers.threads.empty()) {
    fail_here("crash", "two threads wait on one condition variable with different mutexes",
              "All threads that wait on it at the same time must use the same mutex.");
  }
  unlock_for_wait(mutex);
  const auto can_lock = [&] { return is_unlocked(mutex); };
  const bool is_woken = sleep_on(condition, "for a notification", deadline, true, can_lock);
  relock_after_wait(mutex);
  return is_woken ? 0 : ETIMEDOUT;
}

int notify(pthread_cond_t* condition, int most) {
  step(condition);
  check_access(condition, 1, Use::atomic_read);
  wake(condition, most);
  return 0;
}

struct Semaphore {
  unsigned count = 0;
  View released;
};

int wait_on_semaphore(sem_t* object, Time deadline, int error) {
  auto& semaphore = state_of<Semaphore>(object);
  const auto is_positive = [&] { return semaphore.count > 0; };
  step(object, {"for a semaphore", deadline == never ? is_positive : Condition()});
  check_access(object, 1, Use::atomic_read);
  if (!is_positive() && (deadline <= execution->now || times_out_early(deadline) ||
                         !block({"for a semaphore", is_positive, deadline}))) {
    trace([] { return "sem_wait gives up"; });
    return fail_with(error);
  }
  --semaphore.count;
  current->view.join(semaphore.released);
  note_change();
  trace([&] { return "sem_wait -> " + std::to_string(semaphore.count); });
  return 0;
}

struct Barrier {
  unsigned threads = 0;
  std::vector<Thread*> arrived;
};

long wait_on_futex(const unsigned* address, unsigned value, Time deadline) {
  if (!may_sleep_on(address, value)) {
    return 0;
  }
  step(address);
  if (*address != value) {
    return fail_with(EAGAIN);
  }
  // The library looks again after every wake-up, so a spurious one would change nothing.
  return sleep_on(address, "for a notification", deadline, false) ? 0 : fail_with(ETIMEDOUT);
}

long use_futex(const unsigned* address, int operation, int value, const timespec* time) {
  switch (operation & FUTEX_CMD_MASK) {
    case FUTEX_WAIT:
      return wait_on_futex(address, value, deadline_after(time));
    case FUTEX_WAIT_BITSET:
      return wait_on_futex(address, value, time_of(time));
    case FUTEX_WAKE:
    case FUTEX_WAKE_BITSET:
      step(address);
      return wake(address, value);
    default:
      cannot_follow("this operation on a futex");
  }
}

}  // namespace

extern "C" {

int pthread_cond_init(pthread_cond_t* condition,
                      const pthread_condattr_t* /*attributes*/) noexcept {
  return write_object(condition, __builtin_return_address(0));
}

int pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  return cancellation_point(__builtin_return_address(0),
                            [&] { return wait_on_condition(condition, mutex, never); });
}

int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                           const timespec* time) {
  return cancellation_point(__builtin_return_address(0),
                            [&] { return wait_on_condition(condition, mutex, time_of(time)); });
}

int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t /*clock*/,
                           const timespec* time) {
  return cancellation_point(__builtin_return_address(0),
                            [&] { return wait_on_condition(condition, mutex, time_of(time)); });
}

int pthread_cond_signal(pthread_cond_t* condition) noexcept {
  FORKJOIN_ENTER;
  return notify(condition, 1);
}

int pthread_cond_broadcast(pthread_cond_t* condition) noexcept {
  if (!is_observed()) {
    return 0;
  }
  FORKJOIN_ENTER;
  return notify(condition, INT_MAX);
}

int pthread_cond_destroy(pthread_cond_t* condition) noexcept {
  if (is_observed()) {
    FORKJOIN_ENTER;
    // As the C library does.
    const auto is_unused = [&] { return state_of<Sleepers>(condition).threads.empty(); };
    block({"to destroy a condition variable that is in use", is_unused});
    check_access(condition, 1, Use::write);
  }
  return 0;
}

int sem_init(sem_t* semaphore, int /*shared*/, unsigned count) noexcept {
  FORKJOIN_ENTER;
  check_access(semaphore, 1, Use::write);
  state_of<Semaphore>(semaphore) = {.count = count};
  return 0;
}

int sem_destroy(sem_t* semaphore) noexcept {
  return write_object(semaphore, __builtin_return_address(0));
}

int sem_wait(sem_t* semaphore) {
  return cancellation_point(__builtin_return_address(0),
                            [&] { return wait_on_semaphore(semaphore, never, 0); });
}

int sem_trywait(sem_t* semaphore) noexcept {
  FORKJOIN_ENTER;
  return wait_on_semaphore(semaphore, 0, EAGAIN);
}

int sem_timedwait(sem_t* semaphore, const timespec* time) {
  return cancellation_point(__builtin_return_address(0),
                            [&] { return wait_on_semaphore(semaphore, time_of(time), ETIMEDOUT); });
}

int sem_clockwait(sem_t* semaphore, clockid_t /*clock*/, const timespec* time) {
  return cancellation_point(__builtin_return_address(0),
                            [&] { return wait_on_semaphore(semaphore, time_of(time), ETIMEDOUT); });
}

int sem_post(sem_t* object) noexcept {
  FORKJOIN_ENTER;
  step(object);
  check_access(object, 1, Use::atomic_read);
  auto& semaphore = state_of<Semaphore>(object);
  ++semaphore.count;
  current->release_to(semaphore.released);
  note_change();
  trace([&] { return "sem_post -> " + std::to_string(semaphore.count); });
  return 0;
}

int sem_getvalue(sem_t* semaphore, int* value) noexcept {
  FORKJOIN_ENTER;
  step(semaphore);
  *value = static_cast<int>(state_of<Semaphore>(semaphore).count);
  return 0;
}

int pthread_barrier_init(pthread_barrier_t* barrier, const pthread_barrierattr_t* /*attributes*/,
                         unsigned threads) noexcept {
  FORKJOIN_ENTER;
  check_access(barrier, 1, Use::write);
  state_of<Barrier>(barrier) = {.threads = threads};
  return threads == 0 ? EINVAL : 0;
}

int pthread_barrier_destroy(pthread_barrier_t* barrier) noexcept {
  return write_object(barrier, __builtin_return_address(0));
}

int pthread_barrier_wait(pthread_barrier_t* object) noexcept {
  FORKJOIN_ENTER;
  step(object);
  check_access(object, 1, Use::atomic_read);
  auto& barrier = state_of<Barrier>(object);
  if (barrier.threads == 0) {
    fail_here("crash", "a barrier is used that pthread_barrier_init has not initialised");
  }
  barrier.arrived.push_back(current);
  note_change();
  if (barrier.arrived.size() != barrier.threads) {
    const auto has_opened = [&, self = current] {
      return std::ranges::count(barrier.arrived, self) == 0;
    };
    block({"at a barrier", has_opened});
    return 0;
  }
  View all;
  for (Thread* thread : barrier.arrived) {
    thread->release_to(all);
  }
  for (Thread* thread : std::exchange(barrier.arrived, {})) {
    thread->view.join(all);
  }
  trace([] { return "opens the barrier"; });
  return PTHREAD_BARRIER_SERIAL_THREAD;
}

// NOLINTBEGIN(performance-no-int-to-ptr): the arguments of a system call are numbers.
long syscall(long number, ...) noexcept {
  std::array<long, 6> arguments{};
  std::va_list list;
  va_start(list, number);
  for (long& argument : arguments) {
    argument = va_arg(list, long);
  }
  va_end(list);
  const auto [a, b, c, d, e, f] = arguments;
  if (is_observed() && number == SYS_futex && a != 0) {
    FORKJOIN_ENTER;
    return use_futex(reinterpret_cast<const unsigned*>(a), static_cast<int>(b), static_cast<int>(c),
                     reinterpret_cast<const timespec*>(d));
  }
  if (number == SYS_clock_gettime && b != 0) {
    return clock_gettime(static_cast<clockid_t>(a), reinterpret_cast<timespec*>(b));
  }
  return number == SYS_gettid ? gettid() : kernel_call(number, a, b, c, d, e, f);
}
// NOLINTEND(performance-no-int-to-ptr)

}  // extern "C"
}  // namespace forkjoin::explorer
