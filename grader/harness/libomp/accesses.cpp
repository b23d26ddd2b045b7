// Sees each memory access before ThreadSanitizer does. The linker sends those of the tests here,
// and the answer's are renamed, since only they count in an `omp simd` loop. Each function ends in
// a tail call, so the sanitizer still finds the line of the access in its return address.
#include <link.h>

#include <algorithm>
#include <cstdint>

#include "harness/libomp/fibers.hpp"
#include "harness/libomp/simd.hpp"

namespace forkjoin::harness {
namespace {

std::intptr_t offset_in_thread(const void* address) {
  return reinterpret_cast<std::intptr_t>(address) - reinterpret_cast<std::intptr_t>(&is_unbound);
}

// The thread-local variables of the program and of the libraries that it starts with lie together,
// at the same offsets in every thread.
std::intptr_t thread_locals_begin = 0;
std::intptr_t thread_locals_end = 0;

int add_thread_locals(dl_phdr_info* module, std::size_t /*size*/, void* /*data*/) {
  for (int i = 0; i < module->dlpi_phnum; ++i) {
    if (module->dlpi_phdr[i].p_type == PT_TLS && module->dlpi_tls_data != nullptr) {
      const std::intptr_t begin = offset_in_thread(module->dlpi_tls_data);
      thread_locals_begin = std::min(thread_locals_begin, begin);
      thread_locals_end =
          std::max<std::intptr_t>(thread_locals_end, begin + module->dlpi_phdr[i].p_memsz);
    }
  }
  return 0;
}

[[gnu::constructor(101)]] void find_thread_locals() {
  dl_iterate_phdr(add_thread_locals, nullptr);
}

bool is_thread_local(const void* address) {
  const std::intptr_t offset = offset_in_thread(address);
  return offset >= thread_locals_begin && offset < thread_locals_end;
}

[[gnu::always_inline]] inline void note_access(const void* address) {
  if (is_unbound && is_thread_local(address)) [[unlikely]] {
    bind_to_thread();
  }
}

}  // namespace

#define WATCH(name, writes, parameters, arguments)                     \
  void __real___tsan_##name parameters;                                \
  void __wrap___tsan_##name parameters {                               \
    note_access(address);                                              \
    __real___tsan_##name arguments;                                    \
  }                                                                    \
  void __forkjoin_##name parameters {                                  \
    note_access(address);                                              \
    if (is_searching_simd && !is_thread_local(address)) [[unlikely]] { \
      note_simd_access(address, writes, __builtin_return_address(0));  \
    }                                                                  \
    __real___tsan_##name arguments;                                    \
  }

#define WATCH_SIZE(bytes)                               \
  WATCH(read##bytes, false, (void* address), (address)) \
  WATCH(write##bytes, true, (void* address), (address))

extern "C" {

WATCH_SIZE(1)
WATCH_SIZE(2)
WATCH_SIZE(4)
WATCH_SIZE(8)
WATCH_SIZE(16)
WATCH(read_range, false, (void* address, std::size_t bytes), (address, bytes))
WATCH(write_range, true, (void* address, std::size_t bytes), (address, bytes))

}  // extern "C"

}  // namespace forkjoin::harness
