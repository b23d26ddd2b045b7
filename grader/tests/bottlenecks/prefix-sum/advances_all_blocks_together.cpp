// Scans blocks of 512 values, but the inner loop goes from block to block instead of along one.

#include <vector>

#include "prefix_sum.hpp"

void prefix_sum(std::span<const std::int32_t> values, std::span<std::int64_t> sums) {
  const std::size_t length = 512;
  const std::size_t blocks = values.size() / length;
  std::vector<std::int64_t> before(blocks + 1);
#pragma omp parallel
  {
    // With a static schedule a thread gets the same blocks in every loop, so it need not wait.
    for (std::size_t at = 0; at < length; ++at) {
#pragma omp for schedule(static) nowait
      for (std::size_t b = 0; b < blocks; ++b) {
        const std::size_t i = b * length + at;
        sums[i] = values[i] + (at == 0 ? 0 : sums[i - 1]);
      }
    }
#pragma omp barrier
#pragma omp single
    for (std::size_t b = 0; b < blocks; ++b) {
      before[b + 1] = before[b] + sums[b * length + length - 1];
    }
    for (std::size_t at = 0; at < length; ++at) {
#pragma omp for schedule(static) nowait
      for (std::size_t b = 0; b < blocks; ++b) {
        sums[b * length + at] += before[b];
      }
    }
  }
  std::int64_t sum = before[blocks];
  for (std::size_t i = blocks * length; i < values.size(); ++i) {
    sum += values[i];
    sums[i] = sum;
  }
}
