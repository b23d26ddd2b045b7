// Threads share an exception through a reference count in the C++ library, whose atomics the
// explorer does not see. Each call that may drop a reference orders the threads as those atomics
// do.
#include <cstdlib>
#include <exception>

#include "explorer/calls/entry.hpp"
#include "explorer/original.hpp"
#include "explorer/trace.hpp"

namespace forkjoin::explorer {
namespace {

void order_owners_of(const void* exception) {
  if (is_observed()) {
    const OnSide unobserved(Side::execution);
    View& dropped = state_of<View>(exception);
    current->view.join(dropped);
    current->release_to(dropped);
  }
}

}  // namespace

extern "C" {

// The compiler has a declaration of its own under that name.
[[noreturn]] void forkjoin_throw(void* exception, void* type, void* destructor) asm("__cxa_throw");

void forkjoin_throw(void* exception, void* type, void* destructor) {
  if (is_observed()) {
    FORKJOIN_ENTER;
    trace([] { return "throws an exception"; });
  }
  original<void(void*, void*, void*)>("__cxa_throw")(exception, type, destructor);
  std::abort();
}

void __cxa_end_catch() {
  std::current_exception();  // To drop this reference orders the owners.
  original<void()>("__cxa_end_catch")();
}

// std::exception_ptr::_M_release
void _ZNSt15__exception_ptr13exception_ptr10_M_releaseEv(void* pointer) {
  order_owners_of(*static_cast<void**>(pointer));
  original<void(void*)>("_ZNSt15__exception_ptr13exception_ptr10_M_releaseEv")(pointer);
}

}  // extern "C"
}  // namespace forkjoin::explorer
