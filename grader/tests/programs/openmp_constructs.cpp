// An answer to the fixture exercise `errand`, built with OpenMP. It uses each construct of OpenMP
// that calls the runtime. With the seed 0 it is right. With the seeds 1 to 4, one function has a
// race.
#include <omp.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "errand.hpp"

#define FLAWED (std::string_view(__func__) == flaws[std::atoi(std::getenv("FORKJOIN_SEED"))])

namespace {

constexpr const char* flaws[] = {"", "undeferred_task", "taskwait_depend", "doacross",
                                 "critical_sections"};

constexpr int n = 200;
constexpr int sum_below_n = n * (n - 1) / 2;

bool undeferred_task() {
  int a = 0, b = 0, sum = 0;
  const bool flawed = FLAWED;
#pragma omp parallel
#pragma omp single
  {
#pragma omp task depend(out : a)
    a = 1;
#pragma omp task depend(out : b)
    b = 2;
    [[maybe_unused]] int* second = flawed ? &a : &b;
#pragma omp task depend(in : a, second[0]) if (false)
    sum = a + b;
  }
  return sum == 3;
}

bool taskwait_depend() {
  int a = 0, other = 0, seen = 0;
  const bool flawed = FLAWED;
#pragma omp parallel
#pragma omp single
  {
#pragma omp task depend(out : a)
    a = 1;
    [[maybe_unused]] int* awaited = flawed ? &other : &a;
#pragma omp taskwait depend(in : awaited[0])
    seen = a;
  }
  return seen == 1;
}

bool dependences_outside_a_team() {
  int a = 0;
#pragma omp task depend(out : a) shared(a)
  a = 1;
#pragma omp task depend(inout : a) shared(a) if (false)
  ++a;
#pragma omp taskwait depend(in : a)
  return a == 2;
}

bool mutexinoutset() {
  int sum = 0, seen = 0;
#pragma omp parallel
#pragma omp single
  {
    for (int i = 0; i < n; ++i) {
#pragma omp task depend(mutexinoutset : sum) if (i % 7 != 0)
      sum += i;
    }
#pragma omp task depend(in : sum)
    seen = sum;
  }
  return seen == sum_below_n;
}

bool depend_objects_and_iterators() {
  int cells[8] = {}, sum = 0;
  omp_depend_t writes_sum;
#pragma omp depobj(writes_sum) depend(inout : sum)
#pragma omp parallel
#pragma omp single
  {
    for (int i = 0; i < 8; ++i) {
#pragma omp task depend(out : cells[i])
      cells[i] = i;
    }
    for (int count : {0, 8}) {
#pragma omp task depend(iterator(i = 0 : count), in : cells[i]) depend(depobj : writes_sum)
      sum += std::accumulate(cells, cells + count, 0);
#pragma omp taskwait depend(iterator(i = 0 : count), in : cells[i])
    }
#pragma omp taskwait depend(depobj : writes_sum)
    ++sum;
  }
#pragma omp depobj(writes_sum) destroy
  return sum == 29;
}

int fibonacci(int k) {
  if (k < 2) {
    return k;
  }
  int a = 0, b = 0;
#pragma omp task shared(a) final(k < 6) mergeable depend(out : a)
  a = fibonacci(k - 1);
#pragma omp task shared(b) untied priority(1) depend(out : b)
  b = fibonacci(k - 2);
#pragma omp taskyield
#pragma omp taskwait depend(in : a, b)
  return a + b;
}

bool final_and_untied_tasks() {
  int result = 0;
#pragma omp parallel
#pragma omp masked
  result = fibonacci(12);
  return result == 144;
}

bool private_arrays_of_tasks() {
  std::vector<int> out(n);
#pragma omp parallel
#pragma omp single
  for (int i = 0; i < n; ++i) {
    int scratch[4] = {i, i, i, i};
#pragma omp task firstprivate(scratch) shared(out)
    out[i] = ++scratch[i % 4] - 1;
  }
  return std::accumulate(out.begin(), out.end(), 0) == sum_below_n;
}

thread_local std::vector<int> of_this_thread;

// Tasks share what belongs to their thread, with each other and with the thread's own code.
bool data_of_a_tasks_thread() {
  std::vector<int> by_number(omp_get_max_threads());
  std::map<std::thread::id, int> by_id;
  int by_variable = 0;
#pragma omp parallel
  {
    of_this_thread.clear();
#pragma omp critical
    by_id[std::this_thread::get_id()] = 0;
#pragma omp barrier
    for (int i = 0; i < 10; ++i) {
#pragma omp task
      ++by_number[omp_get_thread_num()];
#pragma omp task
      of_this_thread.push_back(i);
#pragma omp task
      ++by_id.at(std::this_thread::get_id());
#pragma omp task
      errno = 0;
#pragma omp taskyield
      --by_number[omp_get_thread_num()];
    }
#pragma omp barrier
#pragma omp atomic
    by_variable += static_cast<int>(of_this_thread.size());
  }
  return std::accumulate(by_number.begin(), by_number.end(), 0) == 0 &&
         by_variable == 10 * std::ssize(by_id);
}

int chain_of_tasks(int length) {
  int rest = 0;
  if (length > 1) {
#pragma omp task shared(rest)
    rest = chain_of_tasks(length - 1);
#pragma omp taskwait
  }
  return rest + 1;
}

// More than there are fibers.
bool many_suspended_tasks() {
  int length = 0;
#pragma omp parallel
#pragma omp single
  length = chain_of_tasks(n);
  return length == n;
}

bool taskloops() {
  std::vector<int> out(n), one = {1};
  int last = 0;
  volatile int none = 0;
#pragma omp parallel
#pragma omp single
  {
#pragma omp taskloop firstprivate(one) grainsize(7) lastprivate(last)
    for (int i = 0; i < n; ++i) {
      out[i] += one[0];
      last = i;
    }
#pragma omp taskloop num_tasks(5) if (false)
    for (int i = n - 1; i >= 0; i -= 1) {
      ++out[i];
    }
#pragma omp taskloop grainsize(strict : 9)
    for (std::size_t i = out.size(); i > 0; --i) {
      ++out[i - 1];
    }
#pragma omp taskloop
    for (int* cell = out.data(); cell < out.data() + n; ++cell) {
      ++*cell;
    }
#pragma omp taskloop
    for (int i = 0; i < none; ++i) {
      ++out[i];
    }
#pragma omp taskloop collapse(2) nogroup
    for (int i = 0; i < n; i += 10) {
      for (int j = 0; j < 10; ++j) {
        ++out[i + j];
      }
    }
#pragma omp taskwait
  }
  return std::ranges::count(out, 5) == n && last == n - 1;
}

bool task_reductions() {
  int a = 0, b = 0, c = 0, d = 0;
  volatile std::size_t none = 0;
#pragma omp parallel
#pragma omp single
  {
#pragma omp taskloop reduction(+ : a)
    for (int i = 0; i < n; ++i) {
      a += i;
    }
#pragma omp taskloop reduction(+ : a)
    for (std::size_t i = 0; i < none; ++i) {
      ++a;
    }
#pragma omp taskgroup task_reduction(+ : b)
    for (int i = 0; i < n; ++i) {
#pragma omp task in_reduction(+ : b)
      b += i;
    }
  }
#pragma omp parallel reduction(task, + : c)
#pragma omp single
  for (int i = 0; i < n; ++i) {
#pragma omp task in_reduction(+ : c)
    c += i;
  }
#pragma omp parallel
#pragma omp for reduction(task, + : d)
  for (int i = 0; i < n; ++i) {
#pragma omp task in_reduction(+ : d)
    d += i;
  }
  return a == sum_below_n && b == a && c == a && d == a;
}

bool ordered_loops() {
  std::vector<int> order;
#pragma omp parallel for ordered schedule(dynamic)
  for (int i = 0; i < n; ++i) {
    if (i % 3 != 0) {
#pragma omp ordered
      order.push_back(i);
    }
  }
#pragma omp parallel for ordered schedule(static, 1)
  for (std::size_t i = n; i < n + order.capacity() % 2 + n; ++i) {
#pragma omp ordered
    order.back() = static_cast<int>(i);
  }
  return std::ranges::is_sorted(order);
}

bool doacross() {
  std::vector<std::vector<int>> paths(12, std::vector<int>(12, 1));
  if (FLAWED) {
#pragma omp parallel for ordered(2) schedule(static, 1)
    for (int i = 1; i < 12; ++i) {
      for (int j = 1; j < 12; ++j) {
#pragma omp ordered depend(sink : i - 1, j - 1)
        paths[i][j] = paths[i - 1][j] + paths[i][j - 1];
#pragma omp ordered depend(source)
      }
    }
  }
#pragma omp parallel for ordered(2) schedule(static, 1)
  for (int i = 1; i < 12; ++i) {
    for (int j = 1; j < 12; ++j) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
      paths[i][j] = paths[i - 1][j] + paths[i][j - 1];
#pragma omp ordered depend(source)
    }
  }
  std::vector<int> sums(n);
#pragma omp parallel for ordered(1) schedule(dynamic)
  for (std::size_t i = 1; i < sums.size(); ++i) {
#pragma omp ordered depend(sink : i - 1)
    sums[i] = sums[i - 1] + static_cast<int>(i);
#pragma omp ordered depend(source)
  }
#pragma omp parallel for ordered(1)
  for (std::size_t i = 1; i < sums.size(); ++i) {
#pragma omp ordered depend(sink : i - 1)
    sums[i] = sums[i - 1] + static_cast<int>(i);
#pragma omp ordered depend(source)
  }
  return paths[11][11] == 705'432 && sums.back() == sum_below_n;
}

bool empty_doacross_loops() {
  int cells = 0;
  for (const auto& size : {std::pair(0, 3), {3, 0}, {2, 2}}) {
#pragma omp parallel for ordered(2) schedule(static, 1) reduction(+ : cells)
    for (int i = 0; i < size.first; ++i) {
      for (int j = 0; j < size.second; ++j) {
#pragma omp ordered depend(sink : i - 1, j)
        ++cells;
#pragma omp ordered depend(source)
      }
    }
  }
  return cells == 4;
}

bool scans() {
  std::vector<int> inclusive(n), exclusive(n);
  int a = 0, b = 0;
#pragma omp parallel
  {
#pragma omp for reduction(inscan, + : a)
    for (int i = 0; i < n; ++i) {
      a += i;
#pragma omp scan inclusive(a)
      inclusive[i] = a;
    }
#pragma omp for reduction(inscan, + : b)
    for (std::size_t i = 0; i < exclusive.size(); ++i) {
      exclusive[i] = b;
#pragma omp scan exclusive(b)
      b += static_cast<int>(i);
    }
  }
  return inclusive.back() == sum_below_n && exclusive.back() == sum_below_n - (n - 1);
}

int last_multiple = 0;

void find_last_multiple() {
#pragma omp for lastprivate(conditional : last_multiple) schedule(dynamic)
  for (int i = 0; i < n; ++i) {
    if (i % 7 == 0) {
      last_multiple = i;
    }
  }
}

bool conditional_lastprivate() {
#pragma omp parallel
  find_last_multiple();
  return last_multiple == 196;
}

int threadprivate_value = 0;
#pragma omp threadprivate(threadprivate_value)

bool sections_and_copies() {
  int a = 0, b = 0, wrong = 0;
  threadprivate_value = 5;
#pragma omp parallel copyin(threadprivate_value) reduction(+ : wrong)
  {
    int mine = 0;
#pragma omp sections
    {
#pragma omp section
      a = 1;
#pragma omp section
      b = 2;
    }
#pragma omp single copyprivate(mine)
    mine = a + b;
    wrong += mine + threadprivate_value != 8;
  }
#pragma omp parallel sections
  {
#pragma omp section
    ++a;
#pragma omp section
    ++b;
  }
#pragma omp parallel
#pragma omp sections reduction(task, + : a) lastprivate(conditional : b)
  {
#pragma omp section
    b = 4;
#pragma omp section
    {
#pragma omp task in_reduction(+ : a)
      ++a;
    }
  }
  return wrong == 0 && a + b == 7;
}

bool schedules() {
  std::vector<int> out(n);
  volatile int none = 0;
#pragma omp parallel
  {
#pragma omp for schedule(guided)
    for (int i = n - 1; i >= 0; --i) {
      ++out[i];
    }
#pragma omp for schedule(runtime)
    for (std::size_t i = 0; i < out.size(); ++i) {
      ++out[i];
    }
#pragma omp for schedule(dynamic, 3)
    for (std::size_t i = out.size(); i > 0; --i) {
      ++out[i - 1];
    }
#pragma omp for schedule(monotonic : dynamic)
    for (int i = 0; i < none; ++i) {
      ++out[i];
    }
#pragma omp for ordered schedule(static, 3)
    for (std::size_t i = out.size(); i > 0; --i) {
#pragma omp ordered
      ++out[i - 1];
    }
#pragma omp loop
    for (int i = 0; i < n; ++i) {
      ++out[i];
    }
  }
#pragma omp parallel for schedule(auto)
  for (long i = 0; i < n; ++i) {
    ++out[i];
  }
  return std::ranges::count(out, 6) == n;
}

bool nested_teams() {
  std::vector<int> out(n);
  for (int levels : {2, 1}) {
    omp_set_max_active_levels(levels);
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < n; i += 50) {
#pragma omp parallel for num_threads(2) schedule(dynamic)
      for (int j = i; j < i + 50; ++j) {
        ++out[j];
      }
    }
  }
  return std::ranges::count(out, 2) == n;
}

bool cancellation() {
  int found = 0;
#pragma omp parallel
  {
#pragma omp for schedule(dynamic)
    for (int i = 0; i < n; ++i) {
      if (i == 77) {
        found = i;
#pragma omp cancel for
      }
#pragma omp cancellation point for
    }
#pragma omp cancel parallel if (found != 77)
#pragma omp barrier
#pragma omp single
    ++found;
  }
  return found == 78;
}

bool critical_sections() {
  int a = 0, b = 0;
  long double c = 0;
  const bool flawed = FLAWED;
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    if (flawed && omp_get_thread_num() == 0) {
#pragma omp critical(other)
      b += i;
      continue;
    }
#pragma omp critical
    a += i;
#pragma omp critical(named)
    b += i;
#pragma omp atomic
    c += i;
  }
  return a == sum_below_n && b == a && c == a;
}

bool locks() {
  int a = 0, b = 0;
  omp_lock_t plain;
  omp_nest_lock_t nested;
  omp_init_lock(&plain);
  omp_init_nest_lock(&nested);
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    if (omp_test_lock(&plain) == 0) {
      omp_set_lock(&plain);
    }
    a += i;
    omp_unset_lock(&plain);
    omp_set_nest_lock(&nested);
    b += omp_test_nest_lock(&nested) - 1;
    omp_unset_nest_lock(&nested);
    b += i - 1;
    omp_unset_nest_lock(&nested);
  }
  // A task owns the lock, and not its thread.
  omp_set_nest_lock(&nested);
#pragma omp task if (false) shared(b, nested)
  b += omp_test_nest_lock(&nested);
  omp_unset_nest_lock(&nested);
  omp_destroy_lock(&plain);
  omp_destroy_nest_lock(&nested);
  return a == sum_below_n && b == a;
}

bool allocators() {
  int sum = 0;
  for (int repeat = 0; repeat < 4; ++repeat) {
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; ++i) {
      int* cell = static_cast<int*>(omp_alloc(sizeof(int), omp_default_mem_alloc));
      *cell = i;
      sum += *cell;
      omp_free(cell, omp_default_mem_alloc);
    }
  }
#pragma omp parallel
#pragma omp taskloop num_tasks(8)
  for (int i = 0; i < 8; ++i) {
    int* cell = static_cast<int*>(omp_alloc(sizeof(int), omp_default_mem_alloc));
    *cell = i;
    omp_free(cell, omp_default_mem_alloc);
  }
  return sum == 4 * sum_below_n;
}

bool teams() {
  int sum = 0;
#pragma omp teams distribute parallel for num_teams(2) thread_limit(2) reduction(+ : sum)
  for (int i = 0; i < n; ++i) {
    sum += i;
  }
  return sum == sum_below_n;
}

#pragma omp declare reduction( \
        append : std::vector<int> : omp_out.insert(omp_out.end(), omp_in.begin(), omp_in.end()))

bool user_defined_reductions() {
  std::vector<int> all;
  int bins[4] = {}, largest = 0;
#pragma omp parallel for simd reduction(max : largest)
  for (int i = 0; i < n; ++i) {
    largest = std::max(largest, i);
  }
#pragma omp parallel for reduction(append : all) reduction(+ : bins[ : 4])
  for (int i = 0; i < n; ++i) {
    all.push_back(i);
    ++bins[i % 4];
  }
  return all.size() == n && bins[3] == n / 4 && largest == n - 1;
}

bool atomics() {
  int next = 0, data = 0, ready = 0, seen = 7;
  double total = 0;
  std::vector<int> out(n);
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    int slot = 0;
#pragma omp atomic capture
    slot = next++;
    out[slot] = i;
#pragma omp atomic
    total += i;
  }
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    data = 7;
#pragma omp atomic write release
    ready = 1;
  } else {
    for (int is_ready = 0; is_ready == 0;) {
#pragma omp atomic read acquire
      is_ready = ready;
    }
    seen = data;
  }
  return std::accumulate(out.begin(), out.end(), 0) == total && seen == 7;
}

// More than ThreadSanitizer's search for lock-order inversions can follow.
bool many_locks_at_once() {
  std::vector<omp_lock_t> all(70);
  int visits = 0;
  std::ranges::for_each(all, [](omp_lock_t& lock) { omp_init_lock(&lock); });
#pragma omp parallel for
  for (int i = 0; i < 4; ++i) {
    std::ranges::for_each(all, [](omp_lock_t& lock) { omp_set_lock(&lock); });
    ++visits;
    std::ranges::for_each(all, [](omp_lock_t& lock) { omp_unset_lock(&lock); });
  }
  std::ranges::for_each(all, [](omp_lock_t& lock) { omp_destroy_lock(&lock); });
  return visits == 4;
}

bool large_private_array() {
  int wrong = 0;
#pragma omp parallel reduction(+ : wrong)
  {
    volatile char scratch[5 << 20];
    scratch[omp_get_thread_num()] = 1;
    wrong += scratch[omp_get_thread_num()] != 1;
  }
  return wrong == 0;
}

}  // namespace

#define RUN(construct)                            \
  if (!construct()) {                             \
    std::puts(#construct " gave a wrong result"); \
    return 0;                                     \
  }

int errand(int x) {
  RUN(undeferred_task)
  RUN(taskwait_depend)
  RUN(dependences_outside_a_team)
  RUN(mutexinoutset)
  RUN(depend_objects_and_iterators)
  RUN(final_and_untied_tasks)
  RUN(private_arrays_of_tasks)
  RUN(data_of_a_tasks_thread)
  RUN(many_suspended_tasks)
  RUN(taskloops)
  RUN(task_reductions)
  RUN(ordered_loops)
  RUN(doacross)
  RUN(empty_doacross_loops)
  RUN(scans)
  RUN(conditional_lastprivate)
  RUN(sections_and_copies)
  RUN(schedules)
  RUN(nested_teams)
  RUN(cancellation)
  RUN(critical_sections)
  RUN(locks)
  RUN(allocators)
  RUN(teams)
  RUN(user_defined_reductions)
  RUN(atomics)
  RUN(many_locks_at_once)
  RUN(large_private_array)
  return 2 * x;
}
