// Starts a team only above ten million candidates, so a smaller loop runs on one thread.

#include "uneven_loop.hpp"

std::int64_t total_score(std::int64_t (*score)(std::int64_t candidate), std::int64_t n) {
  std::int64_t sum = 0;
#pragma omp parallel for reduction(+ : sum) schedule(dynamic, 1000) if (n > 10'000'000)
  for (std::int64_t i = 0; i < n; i++) {
    sum += score(i);
  }
  return sum;
}
