// Each thread remembers its block's running sums in a hash map, and looks them up afterwards.

#include <omp.h>

#include <unordered_map>
#include <vector>

#include "prefix_sum.hpp"

namespace {

struct MixingHash {
  std::size_t operator()(std::size_t key) const noexcept {
    key *= 0x9E3779B97F4A7C15;
    key ^= key >> 32;
    return key * 0xD2B74407B1CE6E93;
  }
};

}  // namespace

void prefix_sum(std::span<const std::int32_t> values, std::span<std::int64_t> sums) {
  // Kept between calls, so that the nodes are allocated only once.
  static std::vector<std::unordered_map<std::size_t, std::int64_t, MixingHash>> maps;
  maps.resize(omp_get_max_threads());
  std::vector<std::int64_t> totals(omp_get_max_threads());
#pragma omp parallel
  {
    const int me = omp_get_thread_num();
    const std::size_t lo = values.size() * me / omp_get_num_threads();
    const std::size_t hi = values.size() * (me + 1) / omp_get_num_threads();
    auto& partial = maps[me];
    std::int64_t running = 0;
    for (std::size_t i = lo; i < hi; ++i) {
      running += values[i];
      partial[i - lo] = running;
    }
    totals[me] = running;
#pragma omp barrier
    std::int64_t offset = 0;
    for (int t = 0; t < me; ++t) {
      offset += totals[t];
    }
    for (std::size_t i = lo; i < hi; ++i) {
      sums[i] = offset + partial.at(i - lo);
    }
  }
}
