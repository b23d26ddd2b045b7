// ThreadSanitizer is told to ignore the C library's accesses, or it would report races inside
// libomp. That would also hide the answer's std::copy and std::fill. So the answer's calls of these
// three functions are renamed (see toolchain/builder.cpp), and their accesses are reported here.
#include <cstring>

#include "harness/keep_caller.hpp"
#include "harness/libomp/sanitizer.hpp"

extern "C" {

void* __forkjoin_memmove(void* to, const void* from, std::size_t bytes) {
  const forkjoin::harness::KeepCaller caller(__builtin_return_address(0));
  __tsan_read_range(from, bytes);
  __tsan_write_range(to, bytes);
  return std::memmove(to, from, bytes);
}

[[gnu::alias("__forkjoin_memmove")]] void* __forkjoin_memcpy(void* to, const void* from,
                                                             std::size_t bytes);

void* __forkjoin_memset(void* to, int byte, std::size_t bytes) {
  const forkjoin::harness::KeepCaller caller(__builtin_return_address(0));
  __tsan_write_range(to, bytes);
  return std::memset(to, byte, bytes);
}

}  // extern "C"
