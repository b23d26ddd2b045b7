// Starting, ending and joining threads, and their own variables.
#include <pthread.h>
#include <threads.h>
#include <unistd.h>
#include <unwind.h>

#include <array>
#include <cerrno>
#include <csetjmp>
#include <cstdlib>

#include "explorer/calls/cancellation.hpp"
#include "explorer/calls/entry.hpp"
#include "explorer/scheduler.hpp"
#include "explorer/trace.hpp"

extern "C" int __cxa_thread_atexit_impl(void (*destructor)(void*), void* object, void* library);

namespace forkjoin::explorer {
namespace {

constexpr std::size_t most_keys = 128;

std::array<void (*)(void*), most_keys> key_destructors{};
std::size_t key_count = 0;

// The places in C that pthread_cleanup_push has left for a jump. Each holds the previous in
// `__pad`.
thread_local __pthread_unwind_buf_t* last_cleanup_handler = nullptr;

std::optional<Cleanup> take_next_cleanup() {
  const OnSide unobserved(Side::execution);
  std::vector<Cleanup>& destructors = current->destructors;
  if (!destructors.empty()) {
    const Cleanup last = destructors.back();
    destructors.pop_back();
    return last;
  }
  for (std::size_t key = 0; key < current->key_values.size(); ++key) {
    if (current->key_values[key] != nullptr && key_destructors.at(key) != nullptr) {
      return Cleanup{key_destructors.at(key), std::exchange(current->key_values[key], nullptr)};
    }
  }
  return std::nullopt;
}

[[noreturn]] void finish_thread() {
  while (const std::optional<Cleanup> cleanup = take_next_cleanup()) {
    cleanup->function(cleanup->argument);
  }
  side = Side::execution;
  if (execution->live.size() == 1) {  // The main thread has called pthread_exit.
    for (const Thread& ended : execution->threads) {
      current->view.join(ended.view);
    }
    side = Side::program;
    std::exit(0);
  }
  end_current_thread();
}

void run_program_thread() {
  side = Side::program;
  current->value = current->work(current->value);
  finish_thread();
}

// A slot is reused, so the latest thread with the handle is meant.
Thread& thread_with(pthread_t handle) {
  const auto found =
      std::ranges::find(execution->threads.rbegin(), execution->threads.rend(), handle,
                        [](const Thread& thread) { return thread.context.slot->handle; });
  if (found == execution->threads.rend()) {
    fail_here("crash", "a pthread_t is used that pthread_create has not set");
  }
  return *found;
}

Thread& joinable_thread(pthread_t handle) {
  Thread& thread = thread_with(handle);
  if (!thread.is_joinable && thread.id != 0) {
    fail_here("crash", "a thread is joined or detached twice");
  }
  return thread;
}

int join_thread(pthread_t handle, void** result, Time deadline) {
  Thread& thread = joinable_thread(handle);
  if (&thread == current) {
    return EDEADLK;
  }
  const auto has_ended = [&] { return thread.has_ended; };
  if (deadline != never) {
    step(&thread);
  }
  if (!has_ended() &&
      (times_out_early(deadline) || !block({"for a thread to end", has_ended, deadline}))) {
    return ETIMEDOUT;
  }
  thread.is_joinable = false;
  current->view.join(thread.view);
  if (result != nullptr) {
    *result = thread.value;
  }
  trace([&] { return "joins thread " + std::to_string(thread.id); });
  return 0;
}

_Unwind_Reason_Code stop_at_end_of_stack(int /*version*/, _Unwind_Action actions,
                                         _Unwind_Exception_Class /*kind*/,
                                         _Unwind_Exception* /*exception*/,
                                         _Unwind_Context* /*context*/, void* /*unused*/) {
  if ((actions & _UA_END_OF_STACK) != 0) {
    finish_thread();
  }
  return _URC_NO_REASON;
}

// Like the C library's, it runs the destructors of the thread's local variables.
[[noreturn]] void exit_thread(void* result) {
  current->value = result;
  current->can_be_cancelled = false;
  if (__pthread_unwind_buf_t* const handler = last_cleanup_handler) {
    last_cleanup_handler = static_cast<__pthread_unwind_buf_t*>(handler->__pad[0]);
    siglongjmp(reinterpret_cast<__jmp_buf_tag*>(handler->__cancel_jmp_buf), 1);
  }
  thread_local _Unwind_Exception exception{};
  _Unwind_ForcedUnwind(&exception, stop_at_end_of_stack, nullptr);
  finish_thread();
}

}  // namespace

void end_if_cancelled() {
  if (current->is_cancelled && current->can_be_cancelled) {
    exit_thread(PTHREAD_CANCELED);  // NOLINT(performance-no-int-to-ptr)
  }
}

extern "C" {

int pthread_create(pthread_t* handle, const pthread_attr_t* attributes, void* (*work)(void*),
                   void* argument) noexcept {
  FORKJOIN_ENTER;
  int state = PTHREAD_CREATE_JOINABLE;
  if (attributes != nullptr) {
    pthread_attr_getdetachstate(attributes, &state);
  }
  Thread& thread = add_thread(run_program_thread);
  thread.work = work;
  thread.value = argument;
  thread.is_joinable = state == PTHREAD_CREATE_JOINABLE;
  *handle = thread.context.slot->handle;
  trace([&] { return "starts thread " + std::to_string(thread.id); });
  return 0;
}

int pthread_join(pthread_t handle, void** result) {
  return cancellation_point(__builtin_return_address(0),
                            [&] { return join_thread(handle, result, never); });
}

int pthread_tryjoin_np(pthread_t handle, void** result) noexcept {
  FORKJOIN_ENTER;
  return join_thread(handle, result, 0) == 0 ? 0 : EBUSY;
}

int pthread_timedjoin_np(pthread_t handle, void** result, const timespec* time) {
  FORKJOIN_ENTER;
  return join_thread(handle, result, time_of(time));
}

int pthread_detach(pthread_t handle) noexcept {
  FORKJOIN_ENTER;
  joinable_thread(handle).is_joinable = false;
  return 0;
}

void pthread_exit(void* result) {
  exit_thread(result);
}

void thrd_exit(int result) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): thrd_join reads its result the same way.
  exit_thread(reinterpret_cast<void*>(static_cast<std::intptr_t>(result)));
}

void __pthread_register_cancel(__pthread_unwind_buf_t* handler) {
  handler->__pad[0] = std::exchange(last_cleanup_handler, handler);
}

void __pthread_unregister_cancel(__pthread_unwind_buf_t* handler) {
  last_cleanup_handler = static_cast<__pthread_unwind_buf_t*>(handler->__pad[0]);
}

[[noreturn]] void __pthread_unwind_next(__pthread_unwind_buf_t* /*handler*/) {
  exit_thread(current->value);
}

int pthread_cancel(pthread_t handle) {
  FORKJOIN_ENTER;
  Thread& thread = thread_with(handle);
  step(&thread);
  thread.is_cancelled = true;
  note_change();
  trace([&] { return "cancels thread " + std::to_string(thread.id); });
  return 0;
}

void pthread_testcancel() {
  cancellation_point(__builtin_return_address(0), [] { return static_cast<int>(step(current)); });
}

int pthread_setcancelstate(int state, int* previous) {
  if (is_observed()) {
    const bool was_enabled =
        std::exchange(current->can_be_cancelled, state == PTHREAD_CANCEL_ENABLE);
    state = was_enabled ? PTHREAD_CANCEL_ENABLE : PTHREAD_CANCEL_DISABLE;
  }
  if (previous != nullptr) {
    *previous = state;
  }
  return 0;
}

int pthread_setcanceltype(int type, int* previous) {
  FORKJOIN_ENTER;
  if (type != PTHREAD_CANCEL_DEFERRED) {
    cannot_follow("asynchronous cancellation");
  }
  if (previous != nullptr) {
    *previous = type;
  }
  return 0;
}

// Where a thread runs, and its name, make no difference here.
int pthread_setaffinity_np(pthread_t /*handle*/, std::size_t /*size*/,
                           const cpu_set_t* /*cores*/) noexcept {
  return 0;
}

int pthread_setname_np(pthread_t /*handle*/, const char* /*name*/) noexcept {
  return 0;
}

pid_t gettid() noexcept {
  return getpid() + (current == nullptr ? 0 : current->id);
}

// The C library runs the main thread's destructors, in exit().
int __cxa_thread_atexit(void (*destructor)(void*), void* object, void* library) noexcept {
  if (current == nullptr || current->id == 0) {
    return __cxa_thread_atexit_impl(destructor, object, library);
  }
  const OnSide unobserved(Side::execution);
  current->destructors.push_back({destructor, object});
  return 0;
}

int pthread_key_create(pthread_key_t* key, void (*destructor)(void*)) noexcept {
  if (key_count == most_keys) {
    FORKJOIN_ENTER;
    cannot_follow("more than " + std::to_string(most_keys) + " keys for thread-specific data");
  }
  key_destructors.at(key_count) = destructor;
  *key = key_count++;
  return 0;
}

int pthread_key_delete(pthread_key_t key) noexcept {
  key_destructors.at(key) = nullptr;
  return 0;
}

void* pthread_getspecific(pthread_key_t key) noexcept {
  const OnSide unobserved(Side::execution);
  return key < current->key_values.size() ? current->key_values[key] : nullptr;
}

int pthread_setspecific(pthread_key_t key, const void* value) noexcept {
  const OnSide unobserved(Side::execution);
  current->key_values.resize(key_count);
  current->key_values.at(key) = const_cast<void*>(value);
  return 0;
}

int tss_create(tss_t* key, tss_dtor_t destructor) {
  return pthread_key_create(key, destructor);
}

void tss_delete(tss_t key) {
  pthread_key_delete(key);
}

void* tss_get(tss_t key) {
  return pthread_getspecific(key);
}

int tss_set(tss_t key, void* value) {
  return pthread_setspecific(key, value);
}

}  // extern "C"
}  // namespace forkjoin::explorer
