// OpenMP's locks, `critical` and the `atomic` that no instruction can do, as locks that sleep.
// libomp's own are fair and spin: each hand-over waits until one particular thread has a core, so
// with more threads than free cores it costs a time slice.
#include "harness/libomp/locks.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>

#include "harness/channel.hpp"
#include "harness/held_locks.hpp"
#include "harness/keep_caller.hpp"
#include "harness/libomp/regions.hpp"
#include "harness/libomp/task_order.hpp"

extern "C" {
void __tsan_mutex_create(void* mutex, unsigned flags);
void __tsan_mutex_destroy(void* mutex, unsigned flags);
void __tsan_mutex_pre_lock(void* mutex, unsigned flags);
void __tsan_mutex_post_lock(void* mutex, unsigned flags, int recursion);
int __tsan_mutex_pre_unlock(void* mutex, unsigned flags);
void __tsan_mutex_post_unlock(void* mutex, unsigned flags);
}

namespace {

using forkjoin::harness::KeepCaller;
using forkjoin::harness::TaskNode;

// Of <sanitizer/tsan_interface.h>.
constexpr unsigned is_try_lock = 1U << 4;
constexpr unsigned try_lock_failed = 1U << 5;

// A thread that holds a lock at a barrier uses its locks as signals, until it holds none. The order
// in which it takes them says nothing, so they are reported as tried, which the sanitizer's search
// for opposite orders ignores. The watchdog still sees a deadlock that happens.
thread_local int openmp_locks_held = 0;
thread_local bool uses_locks_as_signals = false;

void count_lock(const void* lock) {
  ++openmp_locks_held;
  forkjoin::harness::note_locked(lock);
}

// Fits an omp_lock_t, and the zeroed word that g++ reserves for a named `critical`.
class Lock {
 public:
  void initialise() {
    word_ = initialised;
    __tsan_mutex_create(this, 0);
    forkjoin::harness::note_new_lock(this);
  }

  void destroy() {
    __tsan_mutex_destroy(this, 0);
    word_ = 0;
  }

  // g++'s runtime accepts any zeroed lock, so only this build can tell.
  void require_initialised() const {
    if ((word_ & ~(held | contended)) != initialised) {
      forkjoin::harness::print_stack();
      forkjoin::harness::die("crash", "an OpenMP lock is used that is not initialised",
                             "Initialise each lock before its first use, and destroy it only "
                             "after its last.");
    }
  }

  void lock() {
    const unsigned flags = uses_locks_as_signals ? is_try_lock : 0;
    if (!uses_locks_as_signals) {
      forkjoin::harness::note_wanted(this);
    }
    __tsan_mutex_pre_lock(this, flags);
    if ((word_.fetch_or(held) & held) != 0) {
      for (unsigned seen = 0; ((seen = word_.fetch_or(held | contended)) & held) != 0;) {
        syscall(SYS_futex, &word_, FUTEX_WAIT_PRIVATE, seen | contended, nullptr);
      }
    }
    __tsan_mutex_post_lock(this, flags, 0);
    count_lock(this);
  }

  bool try_lock() {
    __tsan_mutex_pre_lock(this, is_try_lock);
    const bool taken = (word_.fetch_or(held) & held) == 0;
    __tsan_mutex_post_lock(this, is_try_lock | (taken ? 0 : try_lock_failed), 0);
    if (taken) {
      count_lock(this);
    }
    return taken;
  }

  void unlock() {
    forkjoin::harness::note_unlocked(this);
    if (--openmp_locks_held <= 0) {
      openmp_locks_held = 0;
      uses_locks_as_signals = false;
    }
    __tsan_mutex_pre_unlock(this, 0);
    if ((word_.fetch_and(~(held | contended)) & contended) != 0) {
      syscall(SYS_futex, &word_, FUTEX_WAKE_PRIVATE, 1);
    }
    __tsan_mutex_post_unlock(this, 0);
  }

 private:
  static constexpr unsigned held = 1;
  static constexpr unsigned contended = 2;
  static constexpr unsigned initialised = 0x10C4'ED00;

  std::atomic<unsigned> word_;
};

// Fits an omp_nest_lock_t.
struct NestLock {
  Lock lock;
  int depth;
  std::atomic<const TaskNode*> owner;
};

Lock unnamed_critical;
Lock atomic_update;

// Returns the new depth, or 0 if another task holds the lock and `waits` is false.
int enter(NestLock& nest, bool waits) {
  nest.lock.require_initialised();
  if (nest.owner != &TaskNode::current()) {
    if (waits) {
      nest.lock.lock();
    } else if (!nest.lock.try_lock()) {
      return 0;
    }
    nest.owner = &TaskNode::current();
  }
  return ++nest.depth;
}

}  // namespace

void forkjoin::harness::note_locks_at_barrier() {
  uses_locks_as_signals = openmp_locks_held > 0;
}

extern "C" {

void __wrap_GOMP_critical_start() {
  const KeepCaller caller(__builtin_return_address(0));
  unnamed_critical.lock();
}

void __wrap_GOMP_critical_end() {
  unnamed_critical.unlock();
}

void __wrap_GOMP_critical_name_start(Lock* lock) {
  const KeepCaller caller(__builtin_return_address(0));
  lock->lock();
}

void __wrap_GOMP_critical_name_end(Lock* lock) {
  lock->unlock();
}

void __wrap_GOMP_atomic_start() {
  if (!forkjoin::harness::is_ending_simd_loop()) {
    atomic_update.lock();
  }
}

void __wrap_GOMP_atomic_end() {
  if (!forkjoin::harness::is_ending_simd_loop()) {
    atomic_update.unlock();
  }
}

void __wrap_omp_init_lock(Lock* lock) {
  const KeepCaller caller(__builtin_return_address(0));
  lock->initialise();
}

void __wrap_omp_destroy_lock(Lock* lock) {
  const KeepCaller caller(__builtin_return_address(0));
  lock->destroy();
}

void __wrap_omp_set_lock(Lock* lock) {
  const KeepCaller caller(__builtin_return_address(0));
  lock->require_initialised();
  lock->lock();
}

int __wrap_omp_test_lock(Lock* lock) {
  const KeepCaller caller(__builtin_return_address(0));
  lock->require_initialised();
  return lock->try_lock() ? 1 : 0;
}

void __wrap_omp_unset_lock(Lock* lock) {
  const KeepCaller caller(__builtin_return_address(0));
  lock->unlock();
}

void __wrap_omp_init_nest_lock(NestLock* nest) {
  const KeepCaller caller(__builtin_return_address(0));
  nest->lock.initialise();
  nest->depth = 0;
  nest->owner = nullptr;
}

void __wrap_omp_destroy_nest_lock(NestLock* nest) {
  const KeepCaller caller(__builtin_return_address(0));
  nest->lock.destroy();
}

void __wrap_omp_set_nest_lock(NestLock* nest) {
  const KeepCaller caller(__builtin_return_address(0));
  enter(*nest, true);
}

int __wrap_omp_test_nest_lock(NestLock* nest) {
  const KeepCaller caller(__builtin_return_address(0));
  return enter(*nest, false);
}

void __wrap_omp_unset_nest_lock(NestLock* nest) {
  const KeepCaller caller(__builtin_return_address(0));
  if (--nest->depth <= 0) {
    nest->owner = nullptr;
    nest->lock.unlock();
  }
}

}  // extern "C"
