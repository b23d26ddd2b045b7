// expect: wrong-answer
// n * rank wraps around in 32 bits, which no sanitizer reports.
#include "racy_sum.hpp"

#include <cstddef>
#include <numeric>
#include <thread>
#include <vector>

std::int64_t parallel_sum(std::span<const std::int32_t> values, int threads) {
  // One slot for each thread, so that no two write the same variable.
  std::vector<std::int64_t> subtotals(threads);
  const unsigned n = values.size();
  std::vector<std::jthread> team;
  for (int rank = 0; rank < threads; ++rank) {
    const std::size_t first = n * rank / threads;
    const std::size_t last = n * (rank + 1) / threads;
    team.emplace_back([&subtotals, values, rank, first, last] {
      std::int64_t subtotal = 0;
      for (std::size_t i = first; i < last; ++i) {
        subtotal += values[i];
      }
      subtotals[rank] = subtotal;
    });
  }
  // Joining a thread also makes what it wrote visible here.
  for (std::jthread& member : team) {
    member.join();
  }
  return std::accumulate(subtotals.begin(), subtotals.end(), std::int64_t{0});
}
