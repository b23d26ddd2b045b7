// An answer to the fixture exercise `errand`, built with OpenMP. With the seed 0 it is right. With
// another seed, one function runs once, and has a race that its result need not show and that one
// thread could hide by running both sides.
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "errand.hpp"

namespace {

constexpr int n = 100;

bool two_sections(bool flawed) {
  int cells[2] = {};
#pragma omp parallel sections
  {
#pragma omp section
    cells[0] += 1;
#pragma omp section
    cells[flawed ? 0 : 1] += 2;
  }
  return cells[0] + cells[1] == 3;
}

bool two_singles(bool flawed) {
  int cells[2] = {};
#pragma omp parallel
  {
#pragma omp single nowait
    cells[0] += 1;
#pragma omp single
    cells[flawed ? 0 : 1] += 2;
  }
  return cells[0] + cells[1] == 3;
}

bool single_after_masked(bool flawed) {
  int value = 0, seen = 0;
#pragma omp parallel
  {
#pragma omp masked
    value = 1;
    if (!flawed) {
#pragma omp barrier
    }
#pragma omp single
    seen = value;
  }
  return seen == 1;
}

// The first and the fifth share a thread in the first run. Each cell has 8 bytes to itself, since
// ThreadSanitizer remembers only four accesses to those.
bool more_sections_than_threads(bool flawed) {
  long cells[5] = {};
  for (int run = 0; run < 2; ++run) {
#pragma omp parallel sections num_threads(4)
    {
#pragma omp section
      ++cells[0];
#pragma omp section
      ++cells[1];
#pragma omp section
      ++cells[2];
#pragma omp section
      ++cells[3];
#pragma omp section
      ++cells[flawed ? 0 : 4];
    }
  }
  return std::ranges::count(cells, 2) == 5;
}

// The other thread is busy until the tasks have finished, so their creator runs them.
template <typename Tasks>
void on_one_of_two_threads(const Tasks& tasks) {
  std::atomic<bool> finished = false;
#pragma omp parallel num_threads(2)
  {
#pragma omp masked
    {
#pragma omp taskgroup
      tasks();
      finished.store(true, std::memory_order_relaxed);
    }
    while (!finished.load(std::memory_order_relaxed)) {
    }
  }
}

bool two_tasks(bool flawed) {
  int cells[2] = {};
  on_one_of_two_threads([&] {
    for (int* cell : {&cells[0], &cells[flawed ? 0 : 1]}) {
#pragma omp task
      ++*cell;
    }
  });
  return cells[0] + cells[1] == 2;
}

bool grandchild(bool flawed) {
  int value = 0, seen = 0;
  on_one_of_two_threads([&, cell = &value] {
#pragma omp task firstprivate(cell, flawed)
    {
#pragma omp task
      *cell = 1;
      if (!flawed) {
#pragma omp taskwait
      }
    }
#pragma omp taskwait
    seen = *cell;
  });
  return seen == 1;
}

bool two_readers_by_their_clauses(bool flawed) {
  int value = 0;
  on_one_of_two_threads([&, cell = &value] {
#pragma omp task depend(in : cell[0])
    ++*cell;
    if (flawed) {
#pragma omp task depend(in : cell[0])
      ++*cell;
    } else {
#pragma omp task depend(inout : cell[0])
      ++*cell;
    }
  });
  return value == 2;
}

bool neighbouring_iterations(bool flawed) {
  std::vector<int> out(n);
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    out[flawed && i == 5 ? 1 : i] = 1;
  }
  return std::ranges::count(out, 1) == n;
}

bool short_dynamic_loop(bool flawed) {
  long cells[2] = {};
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < 2; ++i) {
    ++cells[flawed ? 0 : i];
  }
  return cells[0] + cells[1] == 2;
}

bool short_guided_loop(bool flawed) {
  std::vector<long> cells(2);
#pragma omp parallel
#pragma omp for schedule(guided)
  for (std::size_t i = 0; i < cells.size(); ++i) {
    ++cells[flawed ? 0 : i];
  }
  return cells[0] + cells[1] == 2;
}

bool simd_distance(bool flawed) {
  std::vector<int> out(n);
  const int distance = flawed ? 3 : 4;
  int i = 0;
#pragma omp simd simdlen(2), safelen(2 + 2)
  for (i = distance; i < n; ++i) {
    out[i] = out[i - distance] + 1;
  }
  return i == n && out.back() == (n - 1) / 4;
}

bool simd_direction(bool flawed) {
  std::vector<int> out(n + 1);
  std::iota(out.begin(), out.end(), 0);
  const int to = flawed ? 1 : 0;
  _Pragma("omp simd") for (std::size_t i = 0; i < n; ++i) {
    out[i + to] = out[i + 1 - to];
  }
  return out[0] == 1 && out[n - 1] == n;
}

// Each thread has its own running sum.
bool shared_simd_loop(bool flawed) {
  std::vector<int> out(n), copy(n);
  int total = 0, last = 0, twice = 0, missed = 0;
#pragma omp parallel reduction(+ : missed)
  {
    int running = 0;
#pragma omp for simd schedule(static) nowait
    for (int i = 0; i < n; ++i) {
      out[i] = flawed ? ++running : 1;
    }
#pragma omp for schedule(static)
    for (int i = 0; i < n; ++i) {
      copy[i] = out[i];
    }
#pragma omp for simd reduction(+ : total) lastprivate(last) linear(twice : 2)
    for (std::size_t i = 0; i < 3; ++i) {
      total += copy[i];
      last = twice;
      twice += 2;
    }
    missed += total + last + twice != 13;
  }
  return missed == 0;
}

bool simd_reduction_of_a_shared_variable(bool flawed) {
  int sum = 0;
#pragma omp parallel num_threads(flawed ? 2 : 1)
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < n; ++i) {
    sum += 1;
  }
  return sum == n;
}

enum class Flush { in_place, before_the_data, not_by_the_reader };

bool publish(Flush flush) {
  int data = 0, ready = 0, seen = 0;
#pragma omp parallel sections num_threads(2)
  {
#pragma omp section
    {
#pragma omp flush
      data = 1;
      if (flush != Flush::before_the_data) {
#pragma omp flush
      }
#pragma omp atomic write
      ready = 1;
    }
#pragma omp section
    {
      for (int is_ready = 0; is_ready == 0;) {
#pragma omp atomic read
        is_ready = ready;
      }
      if (flush != Flush::not_by_the_reader) {
#pragma omp flush
      }
      seen = data;
    }
  }
  return seen == 1;
}

bool early_flush(bool flawed) {
  return publish(flawed ? Flush::before_the_data : Flush::in_place);
}

bool one_sided_flush(bool flawed) {
  return publish(flawed ? Flush::not_by_the_reader : Flush::in_place);
}

// The last thread to arrive reads what all wrote.
bool fences_and_a_counter(bool flawed) {
  std::vector<long> parts(4);
  std::atomic<int> arrived = 0;
  long total = 0;
#pragma omp parallel for num_threads(4) schedule(static)
  for (int i = 0; i < 4; ++i) {
    parts[i] = 1;
    std::atomic_thread_fence(flawed ? std::memory_order_acquire : std::memory_order_release);
    if (arrived.fetch_add(1, std::memory_order_relaxed) == 3) {
      std::atomic_thread_fence(std::memory_order_acquire);
      total = std::accumulate(parts.begin(), parts.end(), 0L);
    }
  }
  return total == 4;
}

// Every form of loop still runs each iteration once, after it has been rewritten.
bool rewritten_loops() {
  std::vector<int> out(3000);
  const int size = static_cast<int>(out.size());
  int last = 0, twice = 0, temporary = 0, bins[2] = {};
  double sum = 0;
#pragma omp parallel for lastprivate(last) linear(twice : 2)
  for (int i = 0; i < size; ++i) {
    out[twice / 2] += 1;
    twice += 2;
    last = i;
  }
#pragma omp parallel for simd num_threads(3)
  for (std::size_t i = out.size(); i > 0; --i) {
    ++out[i - 1];
  }
#pragma omp parallel for default(none) shared(out)
  for (int& cell : out) {
    ++cell;
  }
#pragma omp parallel for reduction(+ : sum, bins)
  for (int row = size - 10; row >= 0; row -= 10) {
    int offset = 0;
#pragma omp simd collapse(2) private(temporary) reduction(+ : sum, bins)
    for (int i = 0; i < 5; ++i) {
      for (int j = 0; j < 2; ++j) {
        int pair[2] = {i, i};
        temporary = row + pair[0] + pair[j] + j;
        sum += ++out[temporary];
        ++bins[j];
      }
    }
#pragma omp simd linear(offset)
    for (int i = 0; i < 10; ++i) {
      out[row + offset] += std::vector<int>(i + 1, 1).back();
      ++offset;
    }
  }
  return std::ranges::count(out, 5) == size && last == size - 1 && twice == 2 * size &&
         sum == 4 * size && bins[1] == size / 2;
}

// The counter is declared outside, as in older C.
bool counters_after_simd_loops(int size) {
  std::vector<int> out(size);
  int shared_counter = 0;
#pragma omp parallel
#pragma omp for simd
  for (shared_counter = 0; shared_counter < size; ++shared_counter) {
    ++out[shared_counter];
  }
  int i = 7;
#pragma omp simd
  for (i = 0; i < size - (size % 4); ++i) {
    ++out[i];
  }
  for (; i < size; ++i) {
    ++out[i];
  }
  return shared_counter == size && std::ranges::count(out, 2) == size;
}

void empty_loops(int size) {
  int i = 0;
  int last = 0;
#pragma omp parallel
#pragma omp for simd
  for (i = 0; i < size; ++i) {
  }
#pragma omp parallel for lastprivate(last)
  for (int j = 0; j < size; ++j) {
    last = j;
  }
  const std::size_t unsigned_size = size;
#pragma omp parallel
  {
#pragma omp for lastprivate(last)
    for (int j = 0; j < size; ++j) {
      last = j;
    }
#pragma omp for lastprivate(last) schedule(guided)
    for (std::size_t j = 0; j < unsigned_size; ++j) {
      last = 1;
    }
#pragma omp for lastprivate(last) schedule(monotonic : dynamic) collapse(2)
    for (int j = 0; j < size; ++j) {
      for (int k = 0; k < 2; ++k) {
        last = k;
      }
    }
#pragma omp for lastprivate(last) ordered
    for (int j = 0; j < size; ++j) {
      last = j;
    }
#pragma omp for linear(last) schedule(auto)
    for (int j = 0; j < size; ++j) {
      ++last;
    }
#pragma omp for simd schedule(static, 4) nowait
    for (i = 0; i < size; ++i) {
    }
  }
}

// A loop with `lastprivate` keeps its static schedule, and an empty one hides no later race.
bool after_an_empty_loop(bool flawed) {
  std::vector<long> marks(n);
  int last = 0, unused = 0, wrong = 0;
  const int none = static_cast<int>(marks[0]);
#pragma omp parallel reduction(+ : wrong)
  {
#pragma omp for lastprivate(unused) nowait
    for (int i = 0; i < none; ++i) {
      unused = i;
    }
#pragma omp for schedule(static, std::max(none, 3)) lastprivate(last) nowait
    for (int i = 0; i < n; ++i) {
      marks[i] = 1;
      last = i;
    }
#pragma omp for schedule(static, flawed ? 4 : 3)
    for (int i = 0; i < n; ++i) {
      wrong += marks[i] == 0;
    }
  }
  return wrong == 0 && last == n - 1;
}

constexpr bool (*functions[])(bool flawed) = {two_sections,
                                              two_singles,
                                              single_after_masked,
                                              more_sections_than_threads,
                                              two_tasks,
                                              grandchild,
                                              two_readers_by_their_clauses,
                                              neighbouring_iterations,
                                              simd_distance,
                                              simd_direction,
                                              shared_simd_loop,
                                              simd_reduction_of_a_shared_variable,
                                              early_flush,
                                              one_sided_flush,
                                              fences_and_a_counter,
                                              after_an_empty_loop,
                                              short_dynamic_loop,
                                              short_guided_loop};

}  // namespace

int errand(int x) {
  const int seed = std::atoi(std::getenv("FORKJOIN_SEED"));
  if (seed == 0) {
    const auto is_right = [](auto function) { return function(false); };
    empty_loops(seed);
    const bool loops_are_right = rewritten_loops() && counters_after_simd_loops(x);
    return std::ranges::all_of(functions, is_right) && loops_are_right ? 2 * x : 0;
  }
  if (x == 1) {
    functions[seed - 1](true);
  }
  return 2 * x;
}
