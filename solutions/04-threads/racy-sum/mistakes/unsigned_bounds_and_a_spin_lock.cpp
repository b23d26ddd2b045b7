// expect: wrong-answer
// n * rank wraps around in 32 bits. With 128 threads contending, the sum would take too long to
// show it.
#include "racy_sum.hpp"

#include <atomic>
#include <cstddef>
#include <thread>
#include <vector>

std::int64_t parallel_sum(std::span<const std::int32_t> values, int threads) {
  const unsigned n = values.size();
  std::int64_t total = 0;
  std::atomic_flag busy;
  std::vector<std::jthread> team;
  for (int rank = 0; rank < threads; ++rank) {
    const std::size_t first = n * rank / threads;
    const std::size_t last = n * (rank + 1) / threads;
    team.emplace_back([&total, &busy, values, first, last] {
      for (std::size_t i = first; i < last; ++i) {
        while (busy.test_and_set(std::memory_order_acquire)) {
        }
        total += values[i];
        busy.clear(std::memory_order_release);
      }
    });
  }
  for (std::jthread& member : team) {
    member.join();
  }
  return total;
}
