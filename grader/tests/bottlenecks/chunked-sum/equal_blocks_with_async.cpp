// Gives the caller and each std::async task one block, of equal length but unequal cost.

#include <algorithm>
#include <future>
#include <vector>

#include "chunked_sum.hpp"

std::int64_t sum_terms(const Term& term, std::int64_t n, int threads) {
  const std::int64_t length = (n + threads - 1) / threads;
  const auto sum_block = [&](int block) {
    const std::int64_t end = std::min(n, (block + 1) * length);
    std::int64_t sum = 0;
    for (std::int64_t i = block * length; i < end; ++i) {
      sum += term(i);
    }
    return sum;
  };
  std::vector<std::future<std::int64_t>> others;
  for (int block = 1; block < threads; ++block) {
    others.push_back(std::async(std::launch::async, sum_block, block));
  }
  std::int64_t total = sum_block(0);
  for (auto& other : others) {
    total += other.get();
  }
  return total;
}
