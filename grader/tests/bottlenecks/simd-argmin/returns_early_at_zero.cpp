// Packs distance and index into one key to take the minimum, but leaves the loop at distance 0.

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "simd_argmin.hpp"

std::size_t nearest_taxi(std::span<const int> xs, std::span<const int> ys, int x, int y) {
  if (xs.empty()) {
    return 0;
  }
  std::uint64_t best = UINT64_MAX;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const std::uint64_t distance = std::abs(xs[i] - x) + std::abs(ys[i] - y);
    if (distance == 0) {
      return i;
    }
    best = std::min(best, (distance << 32) | i);
  }
  return best & 0xFFFFFFFF;
}
