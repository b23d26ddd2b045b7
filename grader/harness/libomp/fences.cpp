// A release fence makes each later atomic write release what the thread did before the fence. An
// acquire fence acquires what was released to the atomics that the thread read before it. `flush`
// is both. Neither orders anything without such a pair of a write and a read.
//
// The sanitizer can move a vector clock only between an address and a fiber. So each thread has two
// fibers that run no code and only store a clock: the thread's own at its last release fence, and
// the join of those that its next acquire fence will acquire.
#include "harness/libomp/fences.hpp"

#include "harness/libomp/sanitizer.hpp"

namespace forkjoin::harness {
namespace {

class StoredClock {
 public:
  StoredClock() = default;
  StoredClock(const StoredClock&) = delete;
  StoredClock& operator=(const StoredClock&) = delete;
  ~StoredClock() {
    if (fiber_ != nullptr) {
      __tsan_destroy_fiber(fiber_);
      fiber_ = nullptr;
    }
  }

  bool is_empty() const { return fiber_ == nullptr; }

  void take_from_caller() { visit(ordered_switch, nullptr, nullptr, unordered_switch); }
  void give_to_caller() { visit(unordered_switch, nullptr, nullptr, ordered_switch); }
  void take_from(void* address) {
    visit(unordered_switch, __tsan_acquire, address, unordered_switch);
  }
  void give_to(void* address) {
    visit(unordered_switch, __tsan_release, address, unordered_switch);
  }

 private:
  void visit(unsigned switch_there, void (*action)(void*), void* address, unsigned switch_back) {
    if (fiber_ == nullptr) {
      fiber_ = new_unordered_fiber();
    }
    void* caller = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(fiber_, switch_there);
    if (action != nullptr) {
      action(address);
    }
    __tsan_switch_to_fiber(caller, switch_back);
  }

  void* fiber_ = nullptr;
};

thread_local StoredClock at_release_fence;
thread_local StoredClock for_acquire_fence;

}  // namespace

void before_atomic_write(void* address) {
  if (!at_release_fence.is_empty()) {
    at_release_fence.give_to(address);
  }
}

void after_atomic_read(void* address) {
  for_acquire_fence.take_from(address);
}

extern "C" void __forkjoin_atomic_thread_fence(int order) {
  if (order == __ATOMIC_RELAXED) {
    return;
  }
  if (order != __ATOMIC_RELEASE && !for_acquire_fence.is_empty()) {
    for_acquire_fence.give_to_caller();
  }
  if (order >= __ATOMIC_RELEASE) {
    at_release_fence.take_from_caller();
  }
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

}  // namespace forkjoin::harness
