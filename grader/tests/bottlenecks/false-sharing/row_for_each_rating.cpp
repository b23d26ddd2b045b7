// Keeps a row of counters for each rating, with one column for each thread.

#include <numeric>
#include <thread>
#include <vector>

#include "false_sharing.hpp"

Histogram count_ratings(std::span<const std::uint8_t> ratings, int threads) {
  std::array<std::vector<std::int64_t>, 5> by_rating;
  for (auto& row : by_rating) {
    row.resize(threads);
  }
  const auto count = [&](int column) {
    const std::size_t stop = ratings.size() * (column + 1) / threads;
    for (std::size_t i = ratings.size() * column / threads; i < stop; i++) {
      by_rating[ratings[i]][column] += 1;
    }
  };
  std::vector<std::thread> others;
  for (int column = 1; column < threads; column++) {
    others.emplace_back(count, column);
  }
  count(0);
  for (auto& other : others) {
    other.join();
  }
  Histogram result;
  for (int r = 0; r < 5; r++) {
    result[r] = std::reduce(by_rating[r].begin(), by_rating[r].end());
  }
  return result;
}
