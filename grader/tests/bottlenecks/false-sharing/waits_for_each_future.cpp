// Starts a task for each block with std::async, and waits for it before starting the next.

#include <future>

#include "false_sharing.hpp"

static Histogram count_block(std::span<const std::uint8_t> block) {
  Histogram counts{};
  for (auto rating : block) {
    counts[rating]++;
  }
  return counts;
}

Histogram count_ratings(std::span<const std::uint8_t> ratings, int threads) {
  Histogram total{};
  for (int t = 0; t < threads; t++) {
    const std::size_t begin = ratings.size() * t / threads;
    const std::size_t end = ratings.size() * (t + 1) / threads;
    const Histogram part =
        std::async(std::launch::async, count_block, ratings.subspan(begin, end - begin)).get();
    for (int r = 0; r < 5; r++) {
      total[r] += part[r];
    }
  }
  return total;
}
