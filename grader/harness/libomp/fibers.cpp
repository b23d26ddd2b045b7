// ThreadSanitizer takes all that one thread does as ordered, so it would miss a race between two
// tasks that the same thread ran. Each task therefore runs on a fiber from a pool. A fiber has its
// own stack too, or two tasks would seem to race on their local variables. A fiber that is used
// again orders its new task after its old ones, which can hide a race but not invent one.
//
// Tasks may rightly share data that belongs to their thread: a thread-local variable, or an element
// that omp_get_thread_num() selects. A task that uses any is *bound* from then on: it is ordered
// with the thread's own code and with the other bound tasks there, in the order in which they ran.
#include "harness/libomp/fibers.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <atomic>
#include <utility>

#include "harness/libomp/sanitizer.hpp"

namespace forkjoin::harness {

constinit thread_local bool is_unbound = false;

namespace {

// So many tasks of a region get a fiber each. There are more fibers only while all are in use.
constexpr int usual_fibers = 32;
constexpr int most_fibers = 128;

constexpr std::size_t stack_bytes = 16 << 20;  // As OMP_STACKSIZE.
constexpr std::size_t guard_bytes = 64 << 10;

struct Fiber {
  void* identity = nullptr;
  void* stack = nullptr;
  ucontext_t context{};
  Job job = nullptr;
  void* argument = nullptr;
  std::uint64_t region = 0;
  Fiber* next_idle = nullptr;
};

Fiber* new_fiber() {
  void* stack = mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) {
    return nullptr;
  }
  mprotect(stack, guard_bytes, PROT_NONE);
  auto* fiber = new Fiber{.identity = new_unordered_fiber(), .stack = stack};
  getcontext(&fiber->context);
  return fiber;
}

// A queue of idle fibers, so that the one that is used again has been idle for longest.
class FiberPool {
 public:
  // Null if too many tasks are suspended.
  Fiber* take(std::uint64_t region) {
    lock();
    Fiber* fiber = nullptr;
    if (first_ != nullptr && (first_->region != region || made_ >= usual_fibers)) {
      fiber = std::exchange(first_, first_->next_idle);
    }
    const bool makes_one = fiber == nullptr && made_ < most_fibers;
    made_ += makes_one ? 1 : 0;
    locked_ = false;
    return makes_one ? new_fiber() : fiber;
  }

  void give_back(Fiber* fiber) {
    fiber->next_idle = nullptr;
    lock();
    (first_ == nullptr ? first_ : last_->next_idle) = fiber;
    last_ = fiber;
    locked_ = false;
  }

 private:
  void lock() {
    while (locked_.exchange(true)) {
      syscall(SYS_sched_yield);
    }
  }

  std::atomic<bool> locked_ = false;
  Fiber* first_ = nullptr;
  Fiber* last_ = nullptr;
  int made_ = 0;
};

FiberPool fiber_pool;
thread_local Fiber* starting_fiber = nullptr;
thread_local bool archer_is_ignored = false;  // On the fiber that this thread runs.

// Bound code releases it when it stops running on this thread, and acquires it when it goes on.
thread_local char bound_code = 0;

void ignore_archer(bool ignores) {
  if (std::exchange(archer_is_ignored, ignores) != ignores) {
    (ignores ? AnnotateIgnoreSyncBegin : AnnotateIgnoreSyncEnd)(__FILE__, __LINE__);
  }
}

void start_fiber() {
  starting_fiber->job(starting_fiber->argument);
  if (!is_unbound) {
    __tsan_release(&bound_code);
  }
}

void switch_to(Fiber& fiber) {
  ucontext_t caller;
  fiber.context.uc_stack = {.ss_sp = fiber.stack, .ss_flags = 0, .ss_size = stack_bytes};
  fiber.context.uc_link = &caller;
  makecontext(&fiber.context, start_fiber, 0);
  starting_fiber = &fiber;
  void* callers_identity = __tsan_get_current_fiber();
  __tsan_switch_to_fiber(fiber.identity, unordered_switch);
  swapcontext(&caller, &fiber.context);
  __tsan_switch_to_fiber(callers_identity, unordered_switch);
  starting_fiber = nullptr;
}

}  // namespace

void run_on_this_fiber(Job job, void* argument) {
  const bool was_ignored = archer_is_ignored;
  ignore_archer(false);
  job(argument);
  ignore_archer(was_ignored);
}

void run_on_own_fiber(Job job, void* argument, std::uint64_t region) {
  Fiber* fiber = fiber_pool.take(region);
  if (fiber == nullptr) {
    run_on_this_fiber(job, argument);
    return;
  }
  fiber->job = job;
  fiber->argument = argument;
  fiber->region = region;
  const bool was_ignored = archer_is_ignored;
  ignore_archer(false);
  const bool caller_is_bound = !std::exchange(is_unbound, true);
  if (caller_is_bound) {
    __tsan_release(&bound_code);
  }
  switch_to(*fiber);
  is_unbound = !caller_is_bound;
  if (caller_is_bound) {
    __tsan_acquire(&bound_code);
  }
  ignore_archer(was_ignored);
  fiber_pool.give_back(fiber);
}

void bind_to_thread() {
  if (std::exchange(is_unbound, false)) {
    __tsan_acquire(&bound_code);
  }
}

ArcherIgnored::ArcherIgnored() {
  ignore_archer(true);
}

ArcherIgnored::~ArcherIgnored() {
  ignore_archer(false);
}

}  // namespace forkjoin::harness

// The calls that tell threads apart. accesses.cpp watches for thread-local variables.
#define BINDS_TO_THREAD(Result, name, parameters, arguments) \
  Result __real_##name parameters;                           \
  Result __wrap_##name parameters {                          \
    forkjoin::harness::bind_to_thread();                     \
    return __real_##name arguments;                          \
  }

extern "C" {

BINDS_TO_THREAD(int, omp_get_thread_num, (), ())
BINDS_TO_THREAD(int, omp_get_ancestor_thread_num, (int level), (level))
BINDS_TO_THREAD(pthread_t, pthread_self, (), ())
BINDS_TO_THREAD(pthread_t, thrd_current, (), ())
BINDS_TO_THREAD(void*, pthread_getspecific, (pthread_key_t key), (key))
BINDS_TO_THREAD(void*, tss_get, (pthread_key_t key), (key))
BINDS_TO_THREAD(void, GOMP_task_reduction_remap,
                (std::size_t count, std::size_t originals, void** addresses),
                (count, originals, addresses))

// libomp gives a thread's freed blocks to the same thread again, and does not tell the sanitizer.
using Size = std::size_t;
BINDS_TO_THREAD(void*, omp_alloc, (Size bytes, void* from), (bytes, from))
BINDS_TO_THREAD(void*, omp_calloc, (Size count, Size bytes, void* from), (count, bytes, from))
BINDS_TO_THREAD(void*, omp_aligned_alloc, (Size alignment, Size bytes, void* from),
                (alignment, bytes, from))
BINDS_TO_THREAD(void*, omp_aligned_calloc, (Size alignment, Size count, Size bytes, void* from),
                (alignment, count, bytes, from))
BINDS_TO_THREAD(void*, omp_realloc, (void* block, Size bytes, void* from, void* old),
                (block, bytes, from, old))
BINDS_TO_THREAD(void*, GOMP_alloc, (Size alignment, Size bytes, void* from),
                (alignment, bytes, from))

}  // extern "C"
