// Makes g++'s tasks in the ways that LLVM's libomp and Archer get right.
//
// - libomp reuses the memory of a task's variables without telling ThreadSanitizer, which then sees
//   a race with an earlier task. It also skips their copy constructors if an `if` clause is false.
//   So the variables are allocated and copied here, and a `taskloop` becomes ordinary tasks.
// - Archer crashes when a thread waits for dependences: in `taskwait depend`, and in a task with
//   both `depend` and a false `if`. So an empty task takes the dependences, and the thread waits
//   for that task in a taskgroup. The same tasks are then ordered as before.
//
// libomp still decides when and where a task runs. But a task that may be deferred gets a fiber of
// its own (fibers.cpp), and only task_order.cpp orders it with the others.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <new>
#include <span>
#include <vector>

#include "harness/channel.hpp"
#include "harness/gomp.hpp"
#include "harness/libomp/fibers.hpp"
#include "harness/libomp/iterations.hpp"
#include "harness/libomp/task_order.hpp"

extern "C" {
int omp_get_num_threads();
int omp_in_final();
void __real_GOMP_taskwait();
void __real_GOMP_taskyield();
void __real_GOMP_taskgroup_start();
void __real_GOMP_taskgroup_end();
void __wrap_GOMP_taskgroup_start();
void __wrap_GOMP_taskgroup_end();
void GOMP_taskgroup_reduction_register(std::uintptr_t* reductions);
}

namespace {

using namespace forkjoin::harness;

// The bits of g++'s `flags`.
constexpr unsigned untied_or_final = 1U << 0 | 1U << 1;
constexpr unsigned has_dependences = 1U << 3;
constexpr unsigned counts_up = 1U << 8;
constexpr unsigned has_grainsize = 1U << 9;
constexpr unsigned if_is_true = 1U << 10;
constexpr unsigned no_group = 1U << 11;
constexpr unsigned has_reductions = 1U << 12;
constexpr unsigned is_strict = 1U << 14;

// What a `taskloop` without a clause is cut into.
constexpr std::uint64_t tasks_per_thread = 4;

struct Task {
  TaskBody body;
  void* variables;
  std::align_val_t alignment;
  TaskNode* node;
  bool is_concurrent;  // It may run at the same time as its parent.
};

Task copy_task(TaskBody body, void* data, TaskCopy copy, long size, long alignment) {
  Task task{.body = body, .alignment = static_cast<std::align_val_t>(alignment)};
  task.variables = operator new(size, task.alignment);
  if (copy != nullptr) {
    copy(task.variables, data);
  } else if (size > 0) {
    std::memcpy(task.variables, data, size);
  }
  return task;
}

void run_task_body(void* stored) {
  const Task& task = *static_cast<Task*>(stored);
  task.node->start();
  task.body(task.variables);
  operator delete(task.variables, task.alignment);
  task.node->finish();
}

void run_task(void* stored) {
  Task task = *static_cast<Task*>(stored);
  if (task.is_concurrent) {
    run_on_own_fiber(run_task_body, &task, task.node->region_number());
  } else {
    run_on_this_fiber(run_task_body, &task);
  }
}

// `list` is null, or in the first of the forms below.
Dependences dependences_in(void** list) {
  if (list == nullptr) {
    return {};
  }
  const std::span addresses(list + 2, reinterpret_cast<std::uintptr_t>(list[0]));
  const auto outs = reinterpret_cast<std::uintptr_t>(list[1]);
  return {.written = addresses.first(outs), .read = addresses.subspan(outs)};
}

void start_task(Task task, bool deferred, unsigned flags, void** depend) {
  flags = (flags & untied_or_final) | (depend != nullptr ? has_dependences : 0);
  task.node = &TaskNode::current().make_child(dependences_in(depend));
  task.is_concurrent = deferred && omp_in_final() == 0 && omp_get_num_threads() > 1;
  const ArcherIgnored ignored;
  __real_GOMP_task(run_task, &task, nullptr, sizeof task, alignof(Task), deferred, flags, depend, 0,
                   nullptr);
}

// g++ lists dependences in one of two forms:
//   total, outs, then the addresses: out, in
//   0, total, outs, mutexinoutsets, ins, then the addresses in that order, then depend objects
// This gives the first form, with `mutexinoutset` as `inout`, which is how g++'s runtime takes it.
std::vector<void*> as_in_and_out(void** depend) {
  const auto number = [](void* entry) { return reinterpret_cast<std::uintptr_t>(entry); };
  if (number(depend[0]) != 0) {
    const std::span list(depend, 2 + number(depend[0]));
    return {list.begin(), list.end()};
  }
  const std::size_t total = number(depend[1]);
  if (total == 0) {  // An iterator over an empty range.
    return {};
  }
  const std::span addresses(depend + 5, total);
  const std::size_t outs = number(depend[2]) + number(depend[3]);
  const std::size_t direct = outs + number(depend[4]);
  std::vector<void*> written(addresses.begin(), addresses.begin() + outs);
  std::vector<void*> read(addresses.begin() + outs, addresses.begin() + direct);
  for (void* object : addresses.subspan(direct)) {
    constexpr std::uintptr_t kind_in = 1;
    void** address_and_kind = static_cast<void**>(object);
    (number(address_and_kind[1]) == kind_in ? read : written).push_back(address_and_kind[0]);
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  std::vector list = {reinterpret_cast<void*>(total), reinterpret_cast<void*>(written.size())};
  list.insert(list.end(), written.begin(), written.end());
  list.insert(list.end(), read.begin(), read.end());
  return list;
}

void wait_for_dependences(std::vector<void*>& dependences) {
  if (dependences.empty()) {
    return;
  }
  {
    const ArcherIgnored ignored;
    __real_GOMP_taskgroup_start();
    __real_GOMP_task([](void* /*variables*/) {}, nullptr, nullptr, 0, 1, true, has_dependences,
                     dependences.data(), 0, nullptr);
    __real_GOMP_taskgroup_end();
  }
  TaskNode::current().follow(dependences_in(dependences.data()));
}

// g++'s variables of a `taskloop` begin with these. The last is there only with `has_reductions`.
struct LoopHeader {
  std::uint64_t start;
  std::uint64_t end;
  std::uintptr_t* reductions;
};

// `clause` is the value of `grainsize` or `num_tasks`, or 0.
std::uint64_t tasks_for(std::uint64_t iterations, unsigned flags, std::uint64_t clause) {
  std::uint64_t tasks = clause;
  if (clause == 0) {
    tasks = tasks_per_thread * omp_get_num_threads();
  } else if ((flags & has_grainsize) != 0) {
    tasks = (iterations + ((flags & is_strict) != 0 ? clause - 1 : 0)) / clause;
  }
  return std::min(iterations, std::max<std::uint64_t>(tasks, 1));
}

void run_taskloop(TaskBody body, void* data, TaskCopy copy, long size, long alignment,
                  unsigned flags, std::uint64_t clause, const Iterations& loop) {
  if ((flags & no_group) == 0) {
    __wrap_GOMP_taskgroup_start();
  }
  if ((flags & has_reductions) != 0) {
    GOMP_taskgroup_reduction_register(static_cast<LoopHeader*>(data)->reductions);
  }
  const bool has_fixed_grain = (flags & has_grainsize) != 0 && (flags & is_strict) != 0;
  std::uint64_t left = loop.count;
  std::uint64_t next = loop.start;
  for (std::uint64_t tasks = tasks_for(left, flags, clause); tasks > 0; --tasks) {
    const std::uint64_t share =
        has_fixed_grain ? std::min(left, clause) : (left + tasks - 1) / tasks;
    const Task task = copy_task(body, data, copy, size, alignment);
    auto* header = static_cast<LoopHeader*>(task.variables);
    header->start = next;
    next += share * loop.step;
    left -= share;
    header->end = left == 0 ? loop.end : next;
    start_task(task, (flags & if_is_true) != 0, flags, nullptr);
  }
  if ((flags & no_group) == 0) {
    __wrap_GOMP_taskgroup_end();
  }
}

}  // namespace

extern "C" {

void __wrap_GOMP_task(TaskBody body, void* data, TaskCopy copy, long size, long alignment,
                      bool deferred, unsigned flags, void** depend, int /*priority*/,
                      void* detach) {
  if (detach != nullptr) {
    die("inconclusive", "the race detector cannot follow the `detach` clause of a task");
  }
  const Task task = copy_task(body, data, copy, size, alignment);
  auto dependences = (flags & has_dependences) != 0 ? as_in_and_out(depend) : std::vector<void*>();
  if (!deferred) {
    wait_for_dependences(dependences);
  }
  start_task(task, deferred, flags,
             deferred && !dependences.empty() ? dependences.data() : nullptr);
}

void __wrap_GOMP_taskwait() {
  {
    const ArcherIgnored ignored;
    __real_GOMP_taskwait();
  }
  TaskNode::current().follow_children();
}

void __wrap_GOMP_taskyield() {
  const ArcherIgnored ignored;
  __real_GOMP_taskyield();
}

void __wrap_GOMP_taskgroup_start() {
  TaskNode::current().begin_taskgroup();
  __real_GOMP_taskgroup_start();
}

void __wrap_GOMP_taskgroup_end() {
  {
    const ArcherIgnored ignored;
    __real_GOMP_taskgroup_end();
  }
  TaskNode::current().end_taskgroup();
}

void __wrap_GOMP_taskwait_depend(void** depend) {
  std::vector<void*> dependences = as_in_and_out(depend);
  wait_for_dependences(dependences);
}

void __wrap_GOMP_taskloop(TaskBody body, void* data, TaskCopy copy, long size, long alignment,
                          unsigned flags, unsigned long clause, int /*priority*/, long start,
                          long end, long step) {
  run_taskloop(body, data, copy, size, alignment, flags, clause,
               signed_iterations(start, end, step));
}

void __wrap_GOMP_taskloop_ull(TaskBody body, void* data, TaskCopy copy, long size, long alignment,
                              unsigned flags, unsigned long clause, int /*priority*/,
                              std::uint64_t start, std::uint64_t end, std::uint64_t step) {
  run_taskloop(body, data, copy, size, alignment, flags, clause,
               unsigned_iterations((flags & counts_up) != 0, start, end, step));
}

}  // extern "C"
