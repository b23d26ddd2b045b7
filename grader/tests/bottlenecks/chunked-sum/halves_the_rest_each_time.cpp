// Each thread takes a share of what is left, so the first chunks are huge.

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "chunked_sum.hpp"

std::int64_t sum_terms(const Term& term, std::int64_t n, int threads) {
  std::atomic<std::int64_t> total = 0;
  std::vector<std::int64_t> edges = {0};
  while (edges.back() < n) {
    edges.push_back(edges.back() + std::max<std::int64_t>(1, (n - edges.back()) / threads));
  }
  const auto work = [&](int rank) {
    std::int64_t mine = 0;
    // The chunks are assigned round-robin.
    for (std::size_t chunk = rank; chunk + 1 < edges.size(); chunk += threads) {
      for (std::int64_t i = edges[chunk]; i < edges[chunk + 1]; ++i) {
        mine += term(i);
      }
    }
    total += mine;
  };
  std::vector<std::thread> pool;
  for (int rank = 0; rank < threads; ++rank) {
    pool.emplace_back(work, rank);
  }
  for (auto& thread : pool) {
    thread.join();
  }
  return total;
}
