// Keeps 16 rows by 4 vectors of c in local variables, twice as many as AVX-512 has registers.

#include <algorithm>
#include <experimental/simd>
#include <vector>

#include "cpu_matmul.hpp"

namespace stdx = std::experimental;
using Vec = stdx::native_simd<float>;

constexpr int lanes = Vec::size();
constexpr int height = 16;
constexpr int vectors = 4;
constexpr int width = vectors * lanes;

void cpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
#pragma omp parallel for
  for (int left = 0; left < cols; left += width) {
    const int used = std::min(width, cols - left);
    std::vector<float> panel(depth * width);
    for (int k = 0; k < depth; ++k) {
      std::copy_n(b + k * cols + left, used, &panel[k * width]);
    }
    for (int top = 0; top < rows; top += height) {
      const float* a_row[height];
      for (int r = 0; r < height; ++r) {
        a_row[r] = a + std::min(top + r, rows - 1) * depth;
      }
      Vec sums[height][vectors] = {};
      for (int k = 0; k < depth; ++k) {
#pragma GCC unroll 16
        for (int r = 0; r < height; ++r) {
#pragma GCC unroll 4
          for (int v = 0; v < vectors; ++v) {
            sums[r][v] += a_row[r][k] * Vec(&panel[k * width + v * lanes], stdx::element_aligned);
          }
        }
      }
      for (int r = 0; r < height && top + r < rows; ++r) {
        float line[width];
        for (int v = 0; v < vectors; ++v) {
          sums[r][v].copy_to(line + v * lanes, stdx::element_aligned);
        }
        std::copy_n(line, used, c + (top + r) * cols + left);
      }
    }
  }
}
