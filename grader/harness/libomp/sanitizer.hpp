// The part of ThreadSanitizer's interface that the files in this folder use.
//
// They are compiled without the sanitizer. But where the answer instantiates the same template, the
// linker keeps the answer's instrumented copy. So their containers hold only types of their own,
// and they use no std::shared_ptr or std::mutex, which would order the answer's threads.
#pragma once

#include <cstddef>

extern "C" {

// What precedes a release of an address happens before what follows a later acquire of it.
void __tsan_acquire(void* address);
void __tsan_release(void* address);

void __tsan_read_range(const void* address, std::size_t bytes);
void __tsan_write_range(const void* address, std::size_t bytes);

// A fiber has a vector clock of its own, as a thread does.
void* __tsan_get_current_fiber();
void* __tsan_create_fiber(unsigned flags);
void __tsan_destroy_fiber(void* fiber);
void __tsan_switch_to_fiber(void* fiber, unsigned flags);

// Between them, the current fiber neither acquires nor releases anything.
void AnnotateIgnoreSyncBegin(const char* file, int line);
void AnnotateIgnoreSyncEnd(const char* file, int line);

// Between them, the current fiber's accesses are not checked.
void AnnotateIgnoreWritesBegin(const char* file, int line);
void AnnotateIgnoreWritesEnd(const char* file, int line);

}  // extern "C"

namespace forkjoin::harness {

// The flags of a switch: whether the old fiber's past happens before the new fiber's future.
constexpr unsigned ordered_switch = 0;
constexpr unsigned unordered_switch = 1;

// A fiber that comes after nothing, not even its creator.
inline void* new_unordered_fiber() {
  AnnotateIgnoreSyncBegin(__FILE__, __LINE__);
  void* fiber = __tsan_create_fiber(0);
  AnnotateIgnoreSyncEnd(__FILE__, __LINE__);
  return fiber;
}

}  // namespace forkjoin::harness
