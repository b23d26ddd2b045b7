// The calls that g++ puts into code for ThreadSanitizer. They come here instead. So do the
// program's calls of memcpy and the like, which the linker redirects (see toolchain/flags.cpp).
#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "explorer/atomics.hpp"
#include "explorer/calls/entry.hpp"
#include "explorer/races.hpp"
#include "explorer/scheduler.hpp"
#include "explorer/trace.hpp"

namespace forkjoin::explorer {
namespace {

constexpr int most_accesses_between_steps = 20'000;

void observe(const void* address, std::size_t bytes, Use use, const void* pc) {
  if (is_observed()) {
    const Entry entry(pc);
    if (++current->accesses_since_step > most_accesses_between_steps) {
      interrupt_long_run();
    }
    check_access(address, bytes, use);
  }
}

void observe_string(const char* text, Use use, const void* pc) {
  observe(text, strnlen(text, PTRDIFF_MAX) + 1, use, pc);
}

template <typename T>
T load(const T* address, int order, const void* pc) {
  if (!is_observed()) {
    return *address;
  }
  const Entry entry(pc);
  return static_cast<T>(atomic_load({const_cast<T*>(address), sizeof(T)}, order));
}

template <typename T>
void store(T* address, T value, int order, const void* pc) {
  if (!is_observed()) {
    *address = value;
    return;
  }
  const Entry entry(pc);
  atomic_store({address, sizeof(T)}, value, order);
}

template <typename T>
T update(T* address, const char* name, Value (*combine)(Value, Value), T operand, int order,
         const void* pc) {
  if (!is_observed()) {
    return std::exchange(*address, static_cast<T>(combine(*address, operand)));
  }
  const Entry entry(pc);
  return static_cast<T>(atomic_update({address, sizeof(T)}, name, combine, operand, order));
}

template <typename T>
bool compare_exchange(T* address, T* expected, const Exchange& exchange, const void* pc) {
  if (!is_observed()) {
    const bool is_equal = std::exchange(*expected, *address) == *address;
    *address = is_equal ? static_cast<T>(exchange.desired) : *address;
    return is_equal;
  }
  const Entry entry(pc);
  check_access(expected, sizeof(T), Use::read);
  Value value = *expected;
  const bool succeeded = atomic_compare_exchange({address, sizeof(T)}, value, exchange);
  if (!succeeded) {
    check_access(expected, sizeof(T), Use::write);
    *expected = static_cast<T>(value);
  }
  return succeeded;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of names.
#define FORKJOIN_ACCESS(name, bytes, use)                           \
  void __tsan_##name##bytes(const void* address) {                  \
    observe(address, bytes, Use::use, __builtin_return_address(0)); \
  }

#define FORKJOIN_ACCESSES(bytes)               \
  FORKJOIN_ACCESS(read, bytes, read)           \
  FORKJOIN_ACCESS(write, bytes, write)         \
  FORKJOIN_ACCESS(unaligned_read, bytes, read) \
  FORKJOIN_ACCESS(unaligned_write, bytes, write)

#define FORKJOIN_UPDATE(bits, T, name, result)                                             \
  T __tsan_atomic##bits##_##name(T* address, T value, int order) {                         \
    const auto combine = []([[maybe_unused]] Value old, Value operand) { return result; }; \
    return update(address, #name, combine, value, order, __builtin_return_address(0));     \
  }

#define FORKJOIN_COMPARE_EXCHANGE(bits, T, strength, is_weak)                                \
  bool __tsan_atomic##bits##_compare_exchange_##strength(T* address, T* expected, T desired, \
                                                         int order, int failure_order) {     \
    return compare_exchange(address, expected, {desired, is_weak, order, failure_order},     \
                            __builtin_return_address(0));                                    \
  }

#define FORKJOIN_ATOMICS(bits, T)                                    \
  T __tsan_atomic##bits##_load(const T* address, int order) {        \
    return load(address, order, __builtin_return_address(0));        \
  }                                                                  \
  void __tsan_atomic##bits##_store(T* address, T value, int order) { \
    store(address, value, order, __builtin_return_address(0));       \
  }                                                                  \
  FORKJOIN_UPDATE(bits, T, exchange, operand)                        \
  FORKJOIN_UPDATE(bits, T, fetch_add, old + operand)                 \
  FORKJOIN_UPDATE(bits, T, fetch_sub, old - operand)                 \
  FORKJOIN_UPDATE(bits, T, fetch_and, old& operand)                  \
  FORKJOIN_UPDATE(bits, T, fetch_or, old | operand)                  \
  FORKJOIN_UPDATE(bits, T, fetch_xor, old ^ operand)                 \
  FORKJOIN_UPDATE(bits, T, fetch_nand, ~(old & operand))             \
  FORKJOIN_COMPARE_EXCHANGE(bits, T, strong, false)                  \
  FORKJOIN_COMPARE_EXCHANGE(bits, T, weak, true)
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

FORKJOIN_ACCESSES(1)
FORKJOIN_ACCESSES(2)
FORKJOIN_ACCESSES(4)
FORKJOIN_ACCESSES(8)
FORKJOIN_ACCESSES(16)
FORKJOIN_ATOMICS(8, std::uint8_t)
FORKJOIN_ATOMICS(16, std::uint16_t)
FORKJOIN_ATOMICS(32, std::uint32_t)
FORKJOIN_ATOMICS(64, std::uint64_t)
FORKJOIN_ATOMICS(128, Value)

void __tsan_init() {}

// Since g++ 12.3, atomic<shared_ptr> describes its lock with these. atomics.cpp follows it anyway.
void __tsan_mutex_destroy() {}
void __tsan_mutex_pre_lock() {}
void __tsan_mutex_post_lock() {}
void __tsan_mutex_pre_unlock() {}
void __tsan_mutex_post_unlock() {}
void __tsan_mutex_pre_signal() {}
void __tsan_mutex_post_signal() {}

void __tsan_atomic_thread_fence(int order) {
  if (is_observed() && order != __ATOMIC_RELAXED) {
    FORKJOIN_ENTER;
    atomic_fence(order);
  }
}

void __tsan_atomic_signal_fence(int /*order*/) {}

void __tsan_read_range(const void* address, std::size_t bytes) {
  observe(address, bytes, Use::read, __builtin_return_address(0));
}

void __tsan_write_range(const void* address, std::size_t bytes) {
  observe(address, bytes, Use::write, __builtin_return_address(0));
}

// A destructor stores the pointer that is there already, while it may yet join a thread that reads
// it.
void __tsan_vptr_update(void* const* address, const void* table) {
  if (*address != table) {
    observe(static_cast<const void*>(address), sizeof(void*), Use::write,
            __builtin_return_address(0));
  }
}

void __tsan_func_entry(void* caller) {
  if (is_observed()) {
    const OnSide unobserved(Side::execution);
    current->calls.push_back({current->site, __builtin_frame_address(0)});
    current->site = site_within(current->site, caller);
    execution->ending.work += work_of_an_access / 2;
  }
}

void __tsan_func_exit() {
  if (!is_observed() || current->calls.empty()) {
    return;
  }
  const OnSide unobserved(Side::execution);
  std::vector<Call>& calls = current->calls;
  // The saved frame pointer is where the function's variables end. Code that was compiled without
  // one may have any value there.
  const void* const end = *static_cast<void**>(__builtin_frame_address(0));
  if (reinterpret_cast<std::uintptr_t>(end) > current->lowest_shared && calls.size() > 1 &&
      end <= calls[calls.size() - 2].stack_pointer) {
    FORKJOIN_ENTER;
    check_return(end);
  }
  current->site = calls.back().caller;
  calls.pop_back();
}

void* __real_memcpy(void* target, const void* source, std::size_t bytes);
void* __real_memmove(void* target, const void* source, std::size_t bytes);
void* __real_memset(void* target, int value, std::size_t bytes);

void* __wrap_memcpy(void* target, const void* source, std::size_t bytes) {
  observe(source, bytes, Use::read, __builtin_return_address(0));
  observe(target, bytes, Use::write, __builtin_return_address(0));
  return __real_memcpy(target, source, bytes);
}

void* __wrap_memmove(void* target, const void* source, std::size_t bytes) {
  observe(source, bytes, Use::read, __builtin_return_address(0));
  observe(target, bytes, Use::write, __builtin_return_address(0));
  return __real_memmove(target, source, bytes);
}

void* __wrap_memset(void* target, int value, std::size_t bytes) {
  observe(target, bytes, Use::write, __builtin_return_address(0));
  return __real_memset(target, value, bytes);
}

std::size_t __real_strlen(const char* text);
int __real_strcmp(const char* left, const char* right);
char* __real_strcpy(char* target, const char* source);
char* __real_strncpy(char* target, const char* source, std::size_t bytes);
char* __real_strcat(char* target, const char* source);

std::size_t __wrap_strlen(const char* text) {
  observe_string(text, Use::read, __builtin_return_address(0));
  return __real_strlen(text);
}

int __wrap_strcmp(const char* left, const char* right) {
  observe_string(left, Use::read, __builtin_return_address(0));
  observe_string(right, Use::read, __builtin_return_address(0));
  return __real_strcmp(left, right);
}

char* __wrap_strcpy(char* target, const char* source) {
  observe_string(source, Use::read, __builtin_return_address(0));
  observe(target, __real_strlen(source) + 1, Use::write, __builtin_return_address(0));
  return __real_strcpy(target, source);
}

char* __wrap_strncpy(char* target, const char* source, std::size_t bytes) {
  observe(source, strnlen(source, bytes), Use::read, __builtin_return_address(0));
  observe(target, bytes, Use::write, __builtin_return_address(0));
  return __real_strncpy(target, source, bytes);
}

char* __wrap_strcat(char* target, const char* source) {
  observe_string(source, Use::read, __builtin_return_address(0));
  observe_string(target, Use::read, __builtin_return_address(0));
  observe(target + __real_strlen(target), __real_strlen(source) + 1, Use::write,
          __builtin_return_address(0));
  return __real_strcat(target, source);
}

int __wrap_sprintf(char* target, const char* format, ...) {
  std::va_list values;
  va_start(values, format);
  const int length = std::vsprintf(target, format, values);
  va_end(values);
  observe(target, length + 1, Use::write, __builtin_return_address(0));
  return length;
}

int __wrap_snprintf(char* target, std::size_t bytes, const char* format, ...) {
  std::va_list values;
  va_start(values, format);
  const int length = std::vsnprintf(target, bytes, format, values);
  va_end(values);
  observe(target, std::min<std::size_t>(bytes, length + 1), Use::write,
          __builtin_return_address(0));
  return length;
}

}  // extern "C"
}  // namespace forkjoin::explorer
