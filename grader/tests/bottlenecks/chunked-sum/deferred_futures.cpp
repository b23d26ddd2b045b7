// Makes a future for each share, but a deferred one, which the caller runs when it calls get().

#include <algorithm>
#include <future>
#include <vector>

#include "chunked_sum.hpp"

std::int64_t sum_terms(const Term& term, std::int64_t n, int threads) {
  const std::int64_t step = 1024;
  std::vector<std::future<std::int64_t>> shares;
  for (int t = 0; t < threads; ++t) {
    shares.push_back(std::async(std::launch::deferred, [&term, n, threads, t, step] {
      std::int64_t sum = 0;
      for (std::int64_t lo = t * step; lo < n; lo += threads * step) {
        for (std::int64_t i = lo; i < std::min(lo + step, n); ++i) {
          sum += term(i);
        }
      }
      return sum;
    }));
  }
  std::int64_t answer = 0;
  for (auto& share : shares) {
    answer += share.get();
  }
  return answer;
}
