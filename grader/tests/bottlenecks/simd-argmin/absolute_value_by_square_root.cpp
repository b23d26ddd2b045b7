// Vectorised in doubles, and takes each absolute value as the square root of a square.

#include <algorithm>
#include <cstdlib>
#include <experimental/simd>

#include "simd_argmin.hpp"

namespace stdx = std::experimental;

std::size_t nearest_taxi(std::span<const int> xs, std::span<const int> ys, int x, int y) {
  using D = stdx::native_simd<double>;
  D best = 1e18;
  D best_index = 0;
  D index([](int lane) { return lane; });
  std::size_t i = 0;
  for (; i + D::size() <= xs.size(); i += D::size()) {
    const D dx = D(&xs[i], stdx::element_aligned) - x;
    const D dy = D(&ys[i], stdx::element_aligned) - y;
    const D distance = sqrt(dx * dx) + sqrt(dy * dy);
    where(distance < best, best_index) = index;
    best = min(best, distance);
    index += static_cast<double>(D::size());
  }
  double shortest = hmin(best);
  where(best != shortest, best_index) = 1e18;
  std::size_t answer = i == 0 ? 0 : static_cast<std::size_t>(hmin(best_index));
  for (; i < xs.size(); ++i) {
    const int distance = std::abs(xs[i] - x) + std::abs(ys[i] - y);
    if (distance < shortest) {
      shortest = distance;
      answer = i;
    }
  }
  return answer;
}
