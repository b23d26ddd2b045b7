#include "gpusim/native/fiber.hpp"

#include <sys/mman.h>
#include <ucontext.h>

#include <cstdlib>
#include <utility>

#include "gpusim/runtime/regions.hpp"

namespace gpusim {

Stack::Stack(unsigned colour)
    : bottom_(reserve_addresses(bytes)),
      top_(bottom_ + bytes - (colour % 61 * 4096) - (colour % 7 * 512)) {}

Stack::~Stack() {
  munmap(as_pointer(bottom_), bytes);
}

// The word at the top is a return address of 0, which ends a stack trace.
Fiber Stack::fiber_for(void (*entry)()) const {
  return {{nullptr, reinterpret_cast<void*>(entry), as_pointer(top_ - sizeof(void*))}, false};
}

#ifndef GPUSIM_X86_FIBERS

namespace {

// It may not be part of the function that calls __builtin_setjmp.
[[noreturn, gnu::noinline]] void enter(Fiber& fiber) {
  if (std::exchange(fiber.has_started, true)) {
    __builtin_longjmp(fiber.registers.data(), 1);
  }
  ucontext_t context{};
  getcontext(&context);
  context.uc_stack.ss_size = Stack::bytes / 2;
  context.uc_stack.ss_sp = static_cast<char*>(fiber.registers[2]) - context.uc_stack.ss_size;
  makecontext(&context, reinterpret_cast<void (*)()>(fiber.registers[1]), 0);
  setcontext(&context);
  std::abort();
}

}  // namespace

void switch_fibers(Fiber& from, Fiber& to) {
  if (__builtin_setjmp(from.registers.data()) == 0) {
    enter(to);
  }
}

#endif

}  // namespace gpusim
