// Where a thread of the program runs, and the switch from one to another.
#pragma once

#include <pthread.h>
#include <ucontext.h>

#include <cstddef>
#include <span>
#include <vector>

namespace forkjoin::explorer {

// A stack, with the C library's descriptor of a thread and its thread-local variables.
struct Slot {
  std::span<std::byte> stack;  // What is left for calls.
  pthread_t handle{};
  std::byte* thread_pointer = nullptr;
  std::vector<std::byte> initial_variables;

  std::span<std::byte> thread_variables() const;
};

struct Context {
  const Slot* slot = nullptr;
  ucontext_t registers{};
  std::byte* stack_pointer = nullptr;  // While it is not running.
  int has_turn = 0;                    // For a kernel thread.
};

// Call it once, on the main thread. Without `kernel_threads` all contexts share that thread.
void set_up_contexts(Context& main, bool kernel_threads);

// It starts at `entry`, which must not return, when it is first switched to. Slot 0 is the
// search's.
void create_context(Context& context, int slot_number, void (*entry)());

void switch_context(Context& from, Context& to);
[[noreturn]] void leave_context(Context& from, Context& to);

// The system call, without the scheduler.
long kernel_call(long number, long a = 0, long b = 0, long c = 0, long d = 0, long e = 0,
                 long f = 0);

}  // namespace forkjoin::explorer
