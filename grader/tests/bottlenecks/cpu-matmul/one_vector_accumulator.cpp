// Packs a panel of b and keeps one vector of c in a register, so every FMA waits for the last.

#include <algorithm>
#include <experimental/simd>
#include <vector>

#include "cpu_matmul.hpp"

namespace stdx = std::experimental;

void cpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  using V = stdx::native_simd<float>;
  constexpr int W = V::size();
#pragma omp parallel for
  for (int j = 0; j < cols; j += W) {
    const int valid = std::min(W, cols - j);
    std::vector<V> panel(depth);
    for (int k = 0; k < depth; ++k) {
      float padded[W] = {};
      std::copy_n(b + k * cols + j, valid, padded);
      panel[k].copy_from(padded, stdx::element_aligned);
    }
    for (int i = 0; i < rows; ++i) {
      V sum = 0;
      for (int k = 0; k < depth; ++k) {
        sum += a[i * depth + k] * panel[k];
      }
      float result[W];
      sum.copy_to(result, stdx::element_aligned);
      std::copy_n(result, valid, c + i * cols + j);
    }
  }
}
