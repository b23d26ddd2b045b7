// Takes chunks from a counter, and adds every term to the thread's element of a shared vector.

#include <algorithm>
#include <atomic>
#include <numeric>
#include <thread>
#include <vector>

#include "chunked_sum.hpp"

std::int64_t sum_terms(const Term& term, std::int64_t n, int threads) {
  constexpr std::int64_t chunk = 4096;
  std::atomic<std::int64_t> next = 0;
  std::vector<std::int64_t> subtotals(threads);
  {
    std::vector<std::jthread> team;
    for (int id = 0; id < threads; ++id) {
      team.emplace_back([&, id] {
        for (auto start = next.fetch_add(chunk); start < n; start = next.fetch_add(chunk)) {
          const auto stop = std::min(start + chunk, n);
          for (auto i = start; i < stop; ++i) {
            subtotals[id] += term(i);
          }
        }
      });
    }
  }
  return std::accumulate(subtotals.begin(), subtotals.end(), std::int64_t{0});
}
