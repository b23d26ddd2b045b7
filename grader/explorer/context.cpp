// In a search the program's threads are fibers on one kernel thread, so a switch is cheap and the
// kernel holds nothing that would have to be undone. Each still needs thread-local variables and a
// pthread_self() of its own. So a real thread runs once on each stack, and ends. The descriptor
// that the C library made for it stays, and a switch points the thread register at it.
//
// In a replay they are kernel threads, which a debugger can show, and only one has the turn.
#include "explorer/context.hpp"

#include <link.h>
#include <linux/futex.h>
#include <sys/auxv.h>
#include <sys/syscall.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <map>

#include "explorer/original.hpp"

extern "C" void* __libc_stack_end;

namespace forkjoin::explorer {
namespace {

bool uses_kernel_threads = false;
bool can_write_thread_register = false;
long (*original_syscall)(long, ...) = nullptr;
std::map<int, Slot>* slots = nullptr;

// Of all thread-local variables, from the thread pointer. It is the same for every thread.
std::ptrdiff_t variables_begin = PTRDIFF_MAX;
std::ptrdiff_t variables_end = PTRDIFF_MIN;

pthread_t thread_to_join{};
void (*context_entry)() = nullptr;

std::byte* read_thread_pointer() {
  return static_cast<std::byte*>(__builtin_thread_pointer());
}

void write_thread_pointer(std::byte* pointer) {
#ifdef __x86_64__
  if (can_write_thread_register) {
    asm volatile("wrfsbase %0" : : "r"(pointer) : "memory");
  } else {
    constexpr long set_fs = 0x1002;
    kernel_call(SYS_arch_prctl, set_fs, reinterpret_cast<long>(pointer));
  }
#else
  asm volatile("msr tpidr_el0, %0" : : "r"(pointer) : "memory");
#endif
}

int note_thread_variables(dl_phdr_info* module, std::size_t /*size*/, void* /*unused*/) {
  for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
    if (segment.p_type == PT_TLS && module->dlpi_tls_data != nullptr) {
      const std::ptrdiff_t begin =
          static_cast<std::byte*>(module->dlpi_tls_data) - read_thread_pointer();
      variables_begin = std::min(variables_begin, begin);
      variables_end = std::max<std::ptrdiff_t>(variables_end, begin + segment.p_memsz);
    }
  }
  return 0;
}

void describe_own_thread(Slot& slot) {
  slot.handle = pthread_self();
  slot.thread_pointer = read_thread_pointer();
}

pthread_t start_kernel_thread(std::span<std::byte> stack, void* (*work)(void*), void* argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack.data(), stack.size());
  pthread_t thread{};
  if (original<decltype(pthread_create)>("pthread_create")(&thread, &attributes, work, argument) !=
      0) {
    std::abort();
  }
  return thread;
}

void join_kernel_thread(pthread_t thread) {
  original<decltype(pthread_join)>("pthread_join")(thread, nullptr);
}

void* describe_slot(void* argument) {
  Slot& slot = *static_cast<Slot*>(argument);
  describe_own_thread(slot);
  std::ranges::copy(slot.thread_variables(), slot.initial_variables.begin());
  return nullptr;
}

const Slot& slot_numbered(int number) {
  const OnSide lasting(Side::search);
  Slot& slot = (*slots)[number];
  if (slot.stack.empty()) {
    const std::span<std::byte> memory = make_stack(number);
    slot.initial_variables.resize(variables_end - variables_begin);
    // The join frees the descriptor's table of thread-local variables, which is still needed.
    const KeepFreedBlocks kept;
    join_kernel_thread(start_kernel_thread(memory, describe_slot, &slot));
    const std::size_t unused = slot.thread_variables().data() - memory.data();
    slot.stack = memory.first((unused - 8192) / 4096 * 4096);
  }
  return slot;
}

void give_turn(Context& context) {
  std::atomic_ref(context.has_turn) = 1;
  kernel_call(SYS_futex, reinterpret_cast<long>(&context.has_turn), FUTEX_WAKE_PRIVATE, 1);
}

void wait_for_turn(Context& context) {
  while (std::atomic_ref(context.has_turn).exchange(0) == 0) {
    kernel_call(SYS_futex, reinterpret_cast<long>(&context.has_turn), FUTEX_WAIT_PRIVATE, 0);
  }
  // The C library cleans up after a thread that has ended, and must not do so beside the program.
  if (thread_to_join != pthread_t{}) {
    join_kernel_thread(std::exchange(thread_to_join, {}));
  }
}

// The thread's own stack is only for the C library, so that its calls have the same addresses as a
// fiber's.
void* run_kernel_thread(void* argument) {
  Context& context = *static_cast<Context*>(argument);
  wait_for_turn(context);
  ucontext_t start{};
  context.registers.uc_link = &start;
  makecontext(&context.registers, context_entry, 0);
  swapcontext(&start, &context.registers);
  return nullptr;
}

}  // namespace

std::span<std::byte> Slot::thread_variables() const {
  return {thread_pointer + variables_begin, thread_pointer + variables_end};
}

long kernel_call(long number, long a, long b, long c, long d, long e, long f) {
  if (original_syscall == nullptr) {
    original_syscall = original<long(long, ...)>("syscall");
  }
  return original_syscall(number, a, b, c, d, e, f);
}

void set_up_contexts(Context& main, bool kernel_threads) {
  const OnSide lasting(Side::search);
  uses_kernel_threads = kernel_threads;
  constexpr unsigned long has_fsgsbase = 2;
  can_write_thread_register = (getauxval(AT_HWCAP2) & has_fsgsbase) != 0;
  kernel_call(SYS_getpid);
  dl_iterate_phdr(note_thread_variables, nullptr);
  slots = new std::map<int, Slot>;
  Slot& slot = (*slots)[-1];
  describe_own_thread(slot);
  slot.stack = {static_cast<std::byte*>(__libc_stack_end) - stack_bytes, stack_bytes};
  main.slot = &slot;
  slot_numbered(0);  // From now on the libraries know that there are several threads.
}

void create_context(Context& context, int slot_number, void (*entry)()) {
  const Slot& slot = slot_numbered(slot_number);
  context.slot = &slot;
  context.stack_pointer = slot.stack.data() + slot.stack.size() - 256;
  getcontext(&context.registers);
  context.registers.uc_stack = {
      .ss_sp = slot.stack.data(), .ss_flags = 0, .ss_size = slot.stack.size()};
  if (uses_kernel_threads) {
    context_entry = entry;
    start_kernel_thread(make_stack(slot_number), run_kernel_thread, &context);
  } else {
    std::ranges::copy(slot.initial_variables, slot.thread_variables().begin());
    makecontext(&context.registers, entry, 0);
  }
}

[[gnu::noinline]] void switch_context(Context& from, Context& to) {
  if (uses_kernel_threads) {
    give_turn(to);
    wait_for_turn(from);
    return;
  }
  from.stack_pointer = static_cast<std::byte*>(__builtin_frame_address(0)) - 256;
  write_thread_pointer(to.slot->thread_pointer);
  swapcontext(&from.registers, &to.registers);
}

void leave_context(Context& from, Context& to) {
  if (uses_kernel_threads) {
    thread_to_join = pthread_self();
    give_turn(to);
    setcontext(from.registers.uc_link);
  }
  switch_context(from, to);
  std::abort();
}

}  // namespace forkjoin::explorer
