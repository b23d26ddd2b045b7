// Shares one histogram, and locks a mutex for every rating.

#include <mutex>
#include <thread>
#include <vector>

#include "false_sharing.hpp"

Histogram count_ratings(std::span<const std::uint8_t> ratings, int threads) {
  Histogram result{};
  std::mutex guard;
  std::vector<std::thread> workers;
  for (int t = 0; t < threads; ++t) {
    workers.emplace_back([&, t] {
      const std::size_t end = ratings.size() * (t + 1) / threads;
      for (std::size_t i = ratings.size() * t / threads; i < end; ++i) {
        const int rating = ratings[i];
        std::lock_guard<std::mutex> lock(guard);
        ++result[rating];
      }
    });
  }
  for (auto& worker : workers) {
    worker.join();
  }
  return result;
}
