// Ordered loops. Archer does not follow the dependences between the iterations of a doacross loop,
// `ordered depend(sink: ...)`, so ThreadSanitizer is told of them here: an iteration releases an
// address of its own, and one that waited for it acquires that address.
#include "harness/libomp/ordered.hpp"

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdint>
#include <span>

#include "harness/channel.hpp"
#include "harness/libomp/sanitizer.hpp"
#include "harness/libomp/waiting.hpp"

extern "C" {
int omp_get_num_threads();
void __real_GOMP_ordered_end();
void __real_GOMP_doacross_post(const std::uint64_t* iteration);
void __real_GOMP_doacross_ull_post(const std::uint64_t* iteration);
void __real_GOMP_doacross_wait(std::uint64_t first, ...);
void __real_GOMP_doacross_ull_wait(std::uint64_t first, ...);
}

namespace {

using Iteration = std::array<std::uint64_t, 6>;

// Iterations that lie this far apart share an address. That can hide a race, but not invent one.
std::array<std::uint64_t, 1 << 16> addresses;

thread_local Iteration counts;
thread_local unsigned dimensions = 0;

void* address_of(const std::uint64_t* iteration) {
  std::uint64_t number = 0;
  for (unsigned dimension = 0; dimension < dimensions; ++dimension) {
    number = (number * counts[dimension]) + iteration[dimension];
  }
  return &addresses[number % addresses.size()];
}

// libomp's own post and wait crash in a team of one thread, which needs neither.
void post(void (*real)(const std::uint64_t*), const std::uint64_t* iteration) {
  if (omp_get_num_threads() == 1) {
    return;
  }
  __tsan_release(address_of(iteration));
  real(iteration);
  forkjoin::harness::wake_waiting_threads();
}

void wait(void (*real)(std::uint64_t, ...), std::uint64_t first, std::va_list others) {
  if (omp_get_num_threads() == 1) {
    return;
  }
  Iteration sink = {first};
  for (unsigned dimension = 1; dimension < dimensions; ++dimension) {
    sink[dimension] = va_arg(others, std::uint64_t);
  }
  real(sink[0], sink[1], sink[2], sink[3], sink[4], sink[5]);
  __tsan_acquire(address_of(sink.data()));
}

}  // namespace

void forkjoin::harness::begin_doacross_loop(std::span<const std::uint64_t> iteration_counts) {
  if (iteration_counts.size() > counts.size()) {
    die("inconclusive", "the race detector cannot follow `ordered` over more than six loops");
  }
  dimensions = iteration_counts.size();
  std::ranges::copy(iteration_counts, counts.begin());
}

extern "C" {

void __wrap_GOMP_ordered_end() {
  __real_GOMP_ordered_end();
  forkjoin::harness::wake_waiting_threads();
}

void __wrap_GOMP_doacross_post(const std::uint64_t* iteration) {
  post(__real_GOMP_doacross_post, iteration);
}

void __wrap_GOMP_doacross_ull_post(const std::uint64_t* iteration) {
  post(__real_GOMP_doacross_ull_post, iteration);
}

void __wrap_GOMP_doacross_wait(std::uint64_t first, ...) {
  std::va_list others;
  va_start(others, first);
  wait(__real_GOMP_doacross_wait, first, others);
  va_end(others);
}

void __wrap_GOMP_doacross_ull_wait(std::uint64_t first, ...) {
  std::va_list others;
  va_start(others, first);
  wait(__real_GOMP_doacross_ull_wait, first, others);
  va_end(others);
}

}  // extern "C"
