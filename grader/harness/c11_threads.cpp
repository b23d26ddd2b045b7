// C's <threads.h> in terms of POSIX threads. The C library has its own, but it calls its pthread
// functions internally, where no sanitizer and no stand-in of the harness sees them: a thread that
// thrd_create starts would crash ThreadSanitizer. The two sets of types have the same layout.
#include <pthread.h>
#include <threads.h>

#include <cerrno>
#include <cstdint>
#include <memory>

#include "harness/keep_caller.hpp"

namespace {

static_assert(sizeof(mtx_t) == sizeof(pthread_mutex_t) && sizeof(cnd_t) == sizeof(pthread_cond_t) &&
              sizeof(once_flag) == sizeof(pthread_once_t));

struct ThreadStart {
  thrd_start_t function;
  void* argument;
};

void* run_thread(void* owned) {
  const ThreadStart start = *std::unique_ptr<ThreadStart>(static_cast<ThreadStart*>(owned));
  // NOLINTNEXTLINE(performance-no-int-to-ptr): thrd_exit passes its result the same way.
  return reinterpret_cast<void*>(static_cast<std::intptr_t>(start.function(start.argument)));
}

int status_for(int error) {
  switch (error) {
    case 0:
      return thrd_success;
    case EBUSY:
      return thrd_busy;
    case ETIMEDOUT:
      return thrd_timedout;
    case ENOMEM:
      return thrd_nomem;
    default:
      return thrd_error;
  }
}

pthread_mutex_t* posix(mtx_t* mutex) {
  return reinterpret_cast<pthread_mutex_t*>(mutex);
}

pthread_cond_t* posix(cnd_t* condition) {
  return reinterpret_cast<pthread_cond_t*>(condition);
}

}  // namespace

// The linker redirects the calls here (see toolchain/flags.cpp).
extern "C" {

int __wrap_thrd_create(thrd_t* thread, thrd_start_t function, void* argument) {
  auto* start = new ThreadStart{function, argument};
  const int error = pthread_create(thread, nullptr, run_thread, start);
  if (error != 0) {
    delete start;
  }
  return status_for(error);
}

int __wrap_thrd_join(thrd_t thread, int* result) {
  void* returned = nullptr;
  const int error = pthread_join(thread, &returned);
  if (error == 0 && result != nullptr) {
    *result = static_cast<int>(reinterpret_cast<std::intptr_t>(returned));
  }
  return status_for(error);
}

int __wrap_thrd_detach(thrd_t thread) {
  return status_for(pthread_detach(thread));
}

void __wrap_call_once(once_flag* flag, void (*function)()) {
  pthread_once(reinterpret_cast<pthread_once_t*>(flag), function);
}

int __wrap_mtx_init(mtx_t* mutex, int type) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_settype(
      &attributes, (type & mtx_recursive) != 0 ? PTHREAD_MUTEX_RECURSIVE : PTHREAD_MUTEX_NORMAL);
  const int error = pthread_mutex_init(posix(mutex), &attributes);
  pthread_mutexattr_destroy(&attributes);
  return status_for(error);
}

void __wrap_mtx_destroy(mtx_t* mutex) {
  pthread_mutex_destroy(posix(mutex));
}

int __wrap_mtx_lock(mtx_t* mutex) {
  const forkjoin::harness::KeepCaller caller(__builtin_return_address(0));
  return status_for(pthread_mutex_lock(posix(mutex)));
}

int __wrap_mtx_trylock(mtx_t* mutex) {
  const forkjoin::harness::KeepCaller caller(__builtin_return_address(0));
  return status_for(pthread_mutex_trylock(posix(mutex)));
}

int __wrap_mtx_timedlock(mtx_t* mutex, const timespec* deadline) {
  return status_for(pthread_mutex_timedlock(posix(mutex), deadline));
}

int __wrap_mtx_unlock(mtx_t* mutex) {
  const forkjoin::harness::KeepCaller caller(__builtin_return_address(0));
  return status_for(pthread_mutex_unlock(posix(mutex)));
}

int __wrap_cnd_init(cnd_t* condition) {
  return status_for(pthread_cond_init(posix(condition), nullptr));
}

void __wrap_cnd_destroy(cnd_t* condition) {
  pthread_cond_destroy(posix(condition));
}

int __wrap_cnd_signal(cnd_t* condition) {
  return status_for(pthread_cond_signal(posix(condition)));
}

int __wrap_cnd_broadcast(cnd_t* condition) {
  return status_for(pthread_cond_broadcast(posix(condition)));
}

int __wrap_cnd_wait(cnd_t* condition, mtx_t* mutex) {
  return status_for(pthread_cond_wait(posix(condition), posix(mutex)));
}

int __wrap_cnd_timedwait(cnd_t* condition, mtx_t* mutex, const timespec* deadline) {
  return status_for(pthread_cond_timedwait(posix(condition), posix(mutex), deadline));
}
}
