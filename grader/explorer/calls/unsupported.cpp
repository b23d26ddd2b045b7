// Calls through which threads could wait for each other in the kernel, or whose effects cannot be
// undone.
#include "explorer/execution.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define FORKJOIN_UNSUPPORTED(name)                                      \
  extern "C" void forkjoin_unsupported_##name() asm(#name);             \
  extern "C" void forkjoin_unsupported_##name() {                       \
    const forkjoin::explorer::Entry entry(__builtin_return_address(0)); \
    forkjoin::explorer::cannot_follow(#name "()");                      \
  }
// NOLINTEND(bugprone-macro-parentheses)

FORKJOIN_UNSUPPORTED(pthread_kill)
FORKJOIN_UNSUPPORTED(sem_open)
FORKJOIN_UNSUPPORTED(fork)
FORKJOIN_UNSUPPORTED(system)
FORKJOIN_UNSUPPORTED(popen)
FORKJOIN_UNSUPPORTED(dlopen)
FORKJOIN_UNSUPPORTED(pipe)
FORKJOIN_UNSUPPORTED(pipe2)
FORKJOIN_UNSUPPORTED(eventfd)
FORKJOIN_UNSUPPORTED(socket)
FORKJOIN_UNSUPPORTED(socketpair)
FORKJOIN_UNSUPPORTED(poll)
FORKJOIN_UNSUPPORTED(select)
FORKJOIN_UNSUPPORTED(alarm)
FORKJOIN_UNSUPPORTED(setitimer)
FORKJOIN_UNSUPPORTED(timer_create)
FORKJOIN_UNSUPPORTED(pause)
FORKJOIN_UNSUPPORTED(sigwait)

// std::__future_base::_State_baseV2::_Make_ready::_M_set. The C++ library would later make the
// future ready with atomics that the explorer does not see.
extern "C" void _ZNSt13__future_base13_State_baseV211_Make_ready6_M_setEv() {
  const forkjoin::explorer::Entry entry(__builtin_return_address(0));
  forkjoin::explorer::cannot_follow("a future that becomes ready when a thread exits");
}
