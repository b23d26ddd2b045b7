// Counts in five local variables, and chooses among them with a chain of ifs.

#include <future>
#include <vector>

#include "false_sharing.hpp"

namespace {

Histogram tally(std::span<const std::uint8_t> part) {
  std::int64_t awful = 0, poor = 0, fair = 0, good = 0, great = 0;
  for (const std::uint8_t r : part) {
    if (r == 0) {
      awful++;
    } else if (r == 1) {
      poor++;
    } else if (r == 2) {
      fair++;
    } else if (r == 3) {
      good++;
    } else {
      great++;
    }
  }
  return {awful, poor, fair, good, great};
}

}  // namespace

Histogram count_ratings(std::span<const std::uint8_t> ratings, int threads) {
  std::vector<std::future<Histogram>> parts;
  for (int t = 0; t < threads; t++) {
    const std::size_t from = ratings.size() * t / threads;
    const std::size_t to = ratings.size() * (t + 1) / threads;
    parts.push_back(std::async(std::launch::async, tally, ratings.subspan(from, to - from)));
  }
  Histogram all{};
  for (auto& part : parts) {
    const Histogram h = part.get();
    for (int r = 0; r < 5; r++) {
      all[r] += h[r];
    }
  }
  return all;
}
