// Stands in for the call that makes an OpenMP task. g++'s runtime does not always free the table in
// which it looks up `depend` clauses, and that leak is not the answer's.
#include "harness/gomp.hpp"

extern "C" {

[[gnu::weak]] void __lsan_disable();
[[gnu::weak]] void __lsan_enable();

void __wrap_GOMP_task(TaskBody body, void* data, TaskCopy copy, long size, long alignment,
                      bool deferred, unsigned flags, void** depend, int priority, void* detach) {
  const bool may_leak = depend != nullptr && __lsan_disable != nullptr;
  if (may_leak) {
    __lsan_disable();
  }
  __real_GOMP_task(body, data, copy, size, alignment, deferred, flags, depend, priority, detach);
  if (may_leak) {
    __lsan_enable();
  }
}

}  // extern "C"
