// Kahan summation in one vector: each iteration has four additions that wait for each other.

#include <experimental/simd>

#include "positive_sum.hpp"

namespace stdx = std::experimental;

float positive_sum(std::span<const float> values) {
  using V = stdx::native_simd<float>;
  V sum = 0;
  V lost = 0;
  std::size_t i = 0;
  for (; i + V::size() <= values.size(); i += V::size()) {
    V v(&values[i], stdx::element_aligned);
    where(v < 0, v) = 0;
    const V corrected = v - lost;
    const V next = sum + corrected;
    lost = (next - sum) - corrected;
    sum = next;
  }
  float total = stdx::reduce(sum);
  for (; i < values.size(); ++i) {
    total += values[i] > 0 ? values[i] : 0;
  }
  return total;
}
