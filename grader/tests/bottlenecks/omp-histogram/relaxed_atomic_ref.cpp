// Increments the shared counts through std::atomic_ref, with relaxed ordering.

#include <atomic>

#include "omp_histogram.hpp"

void histogram(std::span<const std::uint16_t> values, std::span<std::int64_t> counts) {
  for (auto& count : counts) {
    count = 0;
  }
#pragma omp parallel for schedule(static, 4096)
  for (std::size_t k = 0; k < values.size(); k++) {
    std::atomic_ref<std::int64_t> bin(counts[values[k]]);
    bin.fetch_add(1, std::memory_order_relaxed);
  }
}
