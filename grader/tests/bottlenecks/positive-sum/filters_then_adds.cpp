// Copies the positive values to a buffer with std::copy_if, then adds them in a vectorised loop.

#include <algorithm>
#include <vector>

#include "positive_sum.hpp"

float positive_sum(std::span<const float> values) {
  static std::vector<float> kept;
  kept.resize(values.size());
  const auto end =
      std::copy_if(values.begin(), values.end(), kept.begin(), [](float v) { return v > 0; });
  const std::size_t count = end - kept.begin();
  const float* data = kept.data();

  float total = 0;
#pragma omp simd reduction(+ : total)
  for (std::size_t i = 0; i < count; ++i) {
    total += data[i];
  }
  return total;
}
