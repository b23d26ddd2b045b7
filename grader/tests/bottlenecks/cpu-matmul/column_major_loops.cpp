// Uses the loop order of a Fortran textbook, so the inner loop runs down columns of a and c.

#include <algorithm>

#include "cpu_matmul.hpp"

void cpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  const int band = 64;
#pragma omp parallel for
  for (int top = 0; top < rows; top += band) {
    const int bottom = std::min(top + band, rows);
    std::fill(c + top * cols, c + bottom * cols, 0.0F);
    for (int j = 0; j < cols; j++) {
      int k = 0;
      for (; k + 1 < depth; k += 2) {
        const float b0 = b[k * cols + j];
        const float b1 = b[(k + 1) * cols + j];
        for (int i = top; i < bottom; i++) {
          c[i * cols + j] += a[i * depth + k] * b0 + a[i * depth + k + 1] * b1;
        }
      }
      for (; k < depth; k++) {
        for (int i = top; i < bottom; i++) {
          c[i * cols + j] += a[i * depth + k] * b[k * cols + j];
        }
      }
    }
  }
}
