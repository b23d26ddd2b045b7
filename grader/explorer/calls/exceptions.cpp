// Threads share an exception through a reference count in the C++ library, whose atomics the
// explorer does not see. Each call that may drop a reference orders the threads as those atomics
// do.
#include "explorer/calls/entry.hpp"
#include "explorer/original.hpp"

namespace forkjoin::explorer {
namespace {

void order_owners_of_exceptions() {
  if (is_observed()) {
    const OnSide unobserved(Side::execution);
    View& dropped = state_of<View>(nullptr);
    current->view.join(dropped);
    current->release_to(dropped);
  }
}

}  // namespace

extern "C" {

void __cxa_end_catch() {
  order_owners_of_exceptions();
  original<void()>("__cxa_end_catch")();
}

// std::exception_ptr::_M_release
void _ZNSt15__exception_ptr13exception_ptr10_M_releaseEv(void* pointer) {
  order_owners_of_exceptions();
  original<void(void*)>("_ZNSt15__exception_ptr13exception_ptr10_M_releaseEv")(pointer);
}

}  // extern "C"
}  // namespace forkjoin::explorer
