// `x = x + 1` on an atomic is no data race, yet loses updates. Under ThreadSanitizer, whose atomics
// are function calls, a thread sleeps after some of its loads and exchanges, so that others get in
// before its store.
#include <bit>
#include <cstdint>

#include "harness/keep_caller.hpp"
#include "harness/tasks.hpp"

namespace {

template <typename Value>
Value sleep_after_load(Value loaded) {
  thread_local unsigned loads = 0;
  ++loads;
  if (loads <= 4 || std::has_single_bit(loads)) {
    forkjoin::harness::sleep_briefly(200);
  }
  return loaded;
}

}  // namespace

extern "C" {

std::int8_t __real___tsan_atomic8_load(const void* address, int order);
std::int32_t __real___tsan_atomic32_load(const void* address, int order);
std::int64_t __real___tsan_atomic64_load(const void* address, int order);
std::int64_t __real___tsan_atomic64_exchange(void* address, std::int64_t value, int order);

std::int8_t __wrap___tsan_atomic8_load(const void* address, int order) {
  const forkjoin::harness::KeepCaller caller(__builtin_return_address(0));
  return sleep_after_load(__real___tsan_atomic8_load(address, order));
}

std::int32_t __wrap___tsan_atomic32_load(const void* address, int order) {
  const forkjoin::harness::KeepCaller caller(__builtin_return_address(0));
  return sleep_after_load(__real___tsan_atomic32_load(address, order));
}

std::int64_t __wrap___tsan_atomic64_load(const void* address, int order) {
  const forkjoin::harness::KeepCaller caller(__builtin_return_address(0));
  return sleep_after_load(__real___tsan_atomic64_load(address, order));
}

std::int64_t __wrap___tsan_atomic64_exchange(void* address, std::int64_t value, int order) {
  const forkjoin::harness::KeepCaller caller(__builtin_return_address(0));
  return sleep_after_load(__real___tsan_atomic64_exchange(address, value, order));
}

}  // extern "C"
