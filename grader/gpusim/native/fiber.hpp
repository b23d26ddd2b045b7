// A stack of its own for each CUDA thread, and the switch from one to another.
//
// There is a switch at every access, so it has to take nanoseconds. The C library's swapcontext
// makes a system call, and GPU clusters often lack Boost.Context.
#pragma once

#include <array>
#include <cstddef>

#include "gpusim/runtime/sites.hpp"

#if defined(__x86_64__) && !defined(GPUSIM_PORTABLE_FIBERS)
#define GPUSIM_X86_FIBERS
#endif

namespace gpusim {

// Code that is not running, and where it will go on.
struct Fiber {
  std::array<void*, 5> registers{};  // As for __builtin_setjmp.
  bool has_started = true;
};

// Only the pages that a thread touches take memory.
class Stack {
 public:
  static constexpr std::size_t bytes = 1 << 20;

  // Stacks whose `colour` differs start in different sets of the processor's caches.
  explicit Stack(unsigned colour);
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;
  ~Stack();

  bool holds(Address address) const { return address - bottom_ < bytes; }
  Address top() const { return top_; }

  // What is left is for the simulator's own calls.
  bool is_too_deep(Address address) const { return address < bottom_ + (bytes / 4); }

  // `entry` must never return.
  Fiber fiber_for(void (*entry)()) const;

 private:
  Address bottom_;
  Address top_;
};

#ifdef GPUSIM_X86_FIBERS

// The portable way makes a call that never returns, after which the processor guesses every return
// wrong. The caller must be `noipa`, so that its own callers keep nothing in vector registers.
[[gnu::always_inline]] inline void switch_fibers(Fiber& from, Fiber& to) {
  void** saved = from.registers.data();
  void** next = to.registers.data();
  asm volatile(R"(leaq 1f(%%rip), %%rax
                  movq %%rbp, (%0)
                  movq %%rax, 8(%0)
                  movq %%rsp, 16(%0)
                  movq (%1), %%rbp
                  movq 16(%1), %%rsp
                  jmp *8(%1)
               1:)"
               : "+D"(saved), "+S"(next)
               :
               : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
                 "memory", "cc");
}

#else

void switch_fibers(Fiber& from, Fiber& to);

#endif

}  // namespace gpusim
