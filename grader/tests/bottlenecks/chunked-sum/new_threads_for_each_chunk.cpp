// Starts a new thread for every chunk of 500 terms, a team at a time.

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "chunked_sum.hpp"

std::int64_t sum_terms(const Term& term, std::int64_t n, int threads) {
  const std::int64_t chunk = 500;
  std::atomic<std::int64_t> total = 0;
  std::int64_t start = 0;
  while (start < n) {
    std::vector<std::jthread> team;
    for (int t = 0; t < threads && start < n; ++t, start += chunk) {
      team.emplace_back([&, start] {
        std::int64_t sum = 0;
        for (std::int64_t i = start; i < std::min(start + chunk, n); ++i) {
          sum += term(i);
        }
        total += sum;
      });
    }
  }
  return total;
}
