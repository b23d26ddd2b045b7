// Mutexes, spin locks, reader-writer locks, and what runs only once. The standard library's are
// made of these.
#include "explorer/calls/locks.hpp"

#include <cerrno>
#include <cstdio>

#include "explorer/atomics.hpp"
#include "explorer/calls/entry.hpp"
#include "explorer/races.hpp"
#include "explorer/scheduler.hpp"
#include "explorer/trace.hpp"

namespace forkjoin::explorer {
namespace {

constexpr int nobody = -1;

// As a deadline: do not wait at all.
constexpr Time only_try = -1;

struct Lock {
  int owner = nobody;
  int depth = 0;
  std::vector<int> readers;
  bool is_polled = false;  // A thread may be spinning until it is free.
  View released;
  View released_by_readers;
};

void touch(const volatile void* object) {
  check_access(const_cast<const void*>(object), 1, Use::atomic_read);
}

void trace_lock(const char* action, const volatile void* object) {
  trace([&] {
    return name_of_object("lock", const_cast<const void*>(object)).replace(0, 4, action);
  });
}

// Returns 0 once `is_free` holds, or the error of a lock that gave up.
int wait_for_lock(const volatile void* object, Lock& lock, Condition is_free, Time deadline) {
  const void* const address = const_cast<const void*>(object);
  current->lock_owner = &lock.owner;
  if (deadline == never) {
    step(address, {for_a_lock, is_free});
    touch(object);
    return 0;
  }
  execution->ending.tried_a_lock = true;
  step(address);
  touch(object);
  if (is_free.holds() || (deadline != only_try && !times_out_early(deadline) &&
                          block({for_a_lock, is_free, deadline}))) {
    return 0;
  }
  lock.is_polled = true;
  trace_lock("fails to lock", object);
  return deadline == only_try ? EBUSY : ETIMEDOUT;
}

void take(const volatile void* object, Lock& lock) {
  lock.owner = current->id;
  lock.depth = 1;
  current->view.join(lock.released);
  current->view.join(lock.released_by_readers);
  trace_lock("lock", object);
}

int lock_exclusively(const volatile void* object, Time deadline) {
  Lock& lock = state_of<Lock>(object);
  const auto is_free = [&] { return lock.owner == nobody && lock.readers.empty(); };
  const int error = wait_for_lock(object, lock, is_free, deadline);
  if (error == 0) {
    take(object, lock);
  }
  return error;
}

int lock_shared(const void* object, Time deadline) {
  Lock& lock = state_of<Lock>(object);
  const auto is_free = [&] { return lock.owner == nobody; };
  const int error = wait_for_lock(object, lock, is_free, deadline);
  if (error == 0) {
    lock.readers.push_back(current->id);
    current->view.join(lock.released);
    trace_lock("read-lock", object);
  }
  return error;
}

int unlock(const volatile void* object) {
  if (execution->terms.rules.preempts_unlock) {
    step(const_cast<const void*>(object));
  }
  Lock& lock = state_of<Lock>(object);
  touch(object);
  if (lock.owner == current->id) {
    lock.owner = nobody;
    current->release_to(lock.released);
  } else if (const auto own = std::ranges::find(lock.readers, current->id);
             own != lock.readers.end()) {
    lock.readers.erase(own);
    current->release_to(lock.released_by_readers);
  } else {
    fail_here("crash", "a thread unlocks a mutex that it does not hold",
              "Only the thread that locked a mutex may unlock it, and only once.");
  }
  if (std::exchange(lock.is_polled, false)) {
    note_change();
  }
  trace_lock("unlock", object);
  return 0;
}

int type_of(const pthread_mutex_t* mutex) {
  return mutex->__data.__kind & 3;
}

int lock_mutex(pthread_mutex_t* mutex, const void* pc, Time deadline) {
  if (!is_observed()) {
    return 0;
  }
  const Entry entry(pc);
  Lock& lock = state_of<Lock>(mutex);
  if (lock.owner == current->id && type_of(mutex) == PTHREAD_MUTEX_RECURSIVE) {
    ++lock.depth;
    return 0;
  }
  if (lock.owner == current->id && type_of(mutex) == PTHREAD_MUTEX_ERRORCHECK &&
      deadline != only_try) {
    return EDEADLK;
  }
  const int error = lock_exclusively(mutex, deadline);
  if (mutex->__data.__kind < 0) {  // As pthread_mutex_destroy and malloc leave it.
    fail_here("crash", "a mutex is used that is not initialised, or was destroyed",
              "Call pthread_mutex_init or mtx_init before any thread uses it, and destroy it only "
              "after the last has finished.");
  }
  return error;
}

// To initialise or destroy a lock is to write it.
int reset_lock(const volatile void* object, const void* pc) {
  if (is_observed()) {
    const Entry entry(pc);
    check_access(const_cast<const void*>(object), 1, Use::write);
    state_of<Lock>(object) = {};
  }
  return 0;
}

// The C library's own lock of a stream would block the one kernel thread.
int lock_stream(const std::FILE* stream, const void* pc, Time deadline) {
  if (!is_observed()) {
    return 0;
  }
  const Entry entry(pc);
  if (Lock& lock = state_of<Lock>(stream); lock.owner == current->id) {
    ++lock.depth;
    return 0;
  }
  return lock_exclusively(stream, deadline);
}

struct Initialisation {
  bool is_running = false;
  View released;
};

// Whether the caller is to run it, and then call end_initialisation(). `has_run` is what the flag
// itself says, which a new flag at an old address does not.
bool begin_initialisation(const void* flag, Condition has_run) {
  auto& once = state_of<Initialisation>(flag);
  if (!has_run.holds()) {
    const auto is_not_running = [&] { return !once.is_running; };
    step(flag, {"for an initialisation", is_not_running});
  }
  current->view.join(once.released);
  once.is_running = !has_run.holds();
  return once.is_running;
}

void end_initialisation(const void* flag) {
  auto& once = state_of<Initialisation>(flag);
  once.is_running = false;
  current->release_to(once.released);
}

// Also if the function throws, after which another call may try.
class RunningOnce {
 public:
  explicit RunningOnce(const void* flag) : flag_(flag) {}
  RunningOnce(const RunningOnce&) = delete;
  RunningOnce& operator=(const RunningOnce&) = delete;
  ~RunningOnce() {
    const OnSide unobserved(Side::execution);
    end_initialisation(flag_);
  }

 private:
  const void* flag_;
};

}  // namespace

void unlock_for_wait(pthread_mutex_t* mutex) {
  unlock(mutex);
  current->lock_owner = &state_of<Lock>(mutex).owner;
}

bool is_unlocked(const pthread_mutex_t* mutex) {
  return state_of<Lock>(mutex).owner == nobody;
}

void relock_after_wait(pthread_mutex_t* mutex) {
  touch(mutex);
  take(mutex, state_of<Lock>(mutex));
}

// Libraries call some of these before the scheduler has started. No other thread can run then.
extern "C" {

int pthread_mutex_init(pthread_mutex_t* mutex, const pthread_mutexattr_t* attributes) noexcept {
  *mutex = {};
  int robustness = PTHREAD_MUTEX_STALLED;
  if (attributes != nullptr) {
    pthread_mutexattr_gettype(attributes, &mutex->__data.__kind);
    pthread_mutexattr_getrobust(attributes, &robustness);
  }
  if (robustness == PTHREAD_MUTEX_ROBUST && is_observed()) {
    FORKJOIN_ENTER;
    cannot_follow("robust mutexes");
  }
  return reset_lock(mutex, __builtin_return_address(0));
}

int pthread_mutex_destroy(pthread_mutex_t* mutex) noexcept {
  if (is_observed()) {
    FORKJOIN_ENTER;
    check_access(mutex, 1, Use::write);
    if (!is_unlocked(mutex)) {
      return EBUSY;
    }
    mutex->__data.__kind = -1;
  }
  return 0;
}

int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
  return lock_mutex(mutex, __builtin_return_address(0), never);
}

int pthread_mutex_trylock(pthread_mutex_t* mutex) noexcept {
  return lock_mutex(mutex, __builtin_return_address(0), only_try);
}

int pthread_mutex_timedlock(pthread_mutex_t* mutex, const timespec* time) noexcept {
  return lock_mutex(mutex, __builtin_return_address(0), time_of(time));
}

int pthread_mutex_clocklock(pthread_mutex_t* mutex, clockid_t /*clock*/,
                            const timespec* time) noexcept {
  return lock_mutex(mutex, __builtin_return_address(0), time_of(time));
}

int pthread_mutex_unlock(pthread_mutex_t* mutex) noexcept {
  if (!is_observed()) {
    return 0;
  }
  FORKJOIN_ENTER;
  Lock& lock = state_of<Lock>(mutex);
  if (lock.owner != current->id && type_of(mutex) != PTHREAD_MUTEX_NORMAL) {
    return EPERM;
  }
  if (lock.owner == current->id && lock.depth > 1) {
    --lock.depth;
    return 0;
  }
  return unlock(mutex);
}

void flockfile(std::FILE* stream) noexcept {
  lock_stream(stream, __builtin_return_address(0), never);
}

int ftrylockfile(std::FILE* stream) noexcept {
  return lock_stream(stream, __builtin_return_address(0), only_try);
}

void funlockfile(std::FILE* stream) noexcept {
  if (is_observed()) {
    FORKJOIN_ENTER;
    if (Lock& lock = state_of<Lock>(stream); lock.owner != current->id || --lock.depth == 0) {
      unlock(stream);
    }
  }
}

int pthread_spin_init(pthread_spinlock_t* lock, int /*shared*/) noexcept {
  return reset_lock(lock, __builtin_return_address(0));
}

int pthread_spin_destroy(pthread_spinlock_t* lock) noexcept {
  return reset_lock(lock, __builtin_return_address(0));
}

int pthread_spin_lock(pthread_spinlock_t* lock) noexcept {
  FORKJOIN_ENTER;
  return lock_exclusively(lock, never);
}

int pthread_spin_trylock(pthread_spinlock_t* lock) noexcept {
  FORKJOIN_ENTER;
  return lock_exclusively(lock, only_try);
}

int pthread_spin_unlock(pthread_spinlock_t* lock) noexcept {
  FORKJOIN_ENTER;
  return unlock(lock);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of names.
#define FORKJOIN_RWLOCK(mode, function)                                                         \
  int pthread_rwlock_##mode##lock(pthread_rwlock_t* lock) noexcept {                            \
    FORKJOIN_ENTER;                                                                             \
    return function(lock, never);                                                               \
  }                                                                                             \
  int pthread_rwlock_try##mode##lock(pthread_rwlock_t* lock) noexcept {                         \
    FORKJOIN_ENTER;                                                                             \
    return function(lock, only_try);                                                            \
  }                                                                                             \
  int pthread_rwlock_timed##mode##lock(pthread_rwlock_t* lock, const timespec* time) noexcept { \
    FORKJOIN_ENTER;                                                                             \
    return function(lock, time_of(time));                                                       \
  }                                                                                             \
  int pthread_rwlock_clock##mode##lock(pthread_rwlock_t* lock, clockid_t,                       \
                                       const timespec* time) noexcept {                         \
    FORKJOIN_ENTER;                                                                             \
    return function(lock, time_of(time));                                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)

FORKJOIN_RWLOCK(rd, lock_shared)
FORKJOIN_RWLOCK(wr, lock_exclusively)

int pthread_rwlock_init(pthread_rwlock_t* lock,
                        const pthread_rwlockattr_t* /*attributes*/) noexcept {
  return reset_lock(lock, __builtin_return_address(0));
}

int pthread_rwlock_destroy(pthread_rwlock_t* lock) noexcept {
  return reset_lock(lock, __builtin_return_address(0));
}

int pthread_rwlock_unlock(pthread_rwlock_t* lock) noexcept {
  FORKJOIN_ENTER;
  return unlock(lock);
}

int pthread_once(pthread_once_t* flag, void (*function)()) {
  constexpr int done = 2;  // As in the C library.
  const auto has_run = [&] { return *flag == done; };
  std::optional<RunningOnce> running;
  if (is_observed()) {
    FORKJOIN_ENTER;
    if (begin_initialisation(flag, has_run)) {
      running.emplace(flag);
    }
  }
  if (!has_run()) {
    function();
    *flag = done;
  }
  return 0;
}

// For a static variable in a function. The guard's first byte says that it is initialised.
int __cxa_guard_acquire(char* guard) {
  const auto has_run = [&] { return *guard != 0; };
  if (!is_observed()) {
    return has_run() ? 0 : 1;
  }
  FORKJOIN_ENTER;
  return begin_initialisation(guard, has_run) ? 1 : 0;
}

void __cxa_guard_release(char* guard) noexcept {
  if (is_observed()) {
    FORKJOIN_ENTER;
    release_static_guard(guard);
    end_initialisation(guard);
  }
  *guard = 1;
}

void __cxa_guard_abort(char* guard) noexcept {
  if (is_observed()) {
    FORKJOIN_ENTER;
    end_initialisation(guard);
  }
}

}  // extern "C"
}  // namespace forkjoin::explorer
