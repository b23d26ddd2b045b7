// Writes the outer products of 64 values of k to a large array, then adds them to c.

#include <algorithm>
#include <cstddef>
#include <vector>

#include "cpu_matmul.hpp"

void cpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  const int batch = std::min(depth, 64);
  const std::size_t area = static_cast<std::size_t>(rows) * cols;
  static std::vector<float> storage;
  storage.resize(area * batch);
  float* products = storage.data();
  std::fill_n(c, area, 0.0F);

#pragma omp parallel
  for (int first = 0; first < depth; first += batch) {
    const int count = std::min(batch, depth - first);
#pragma omp for
    for (int i = 0; i < rows; ++i) {
      for (int k = 0; k < count; ++k) {
        const float factor = a[i * depth + first + k];
        float* out = products + (static_cast<std::size_t>(i) * batch + k) * cols;
        for (int j = 0; j < cols; ++j) {
          out[j] = factor * b[(first + k) * cols + j];
        }
      }
    }
#pragma omp for
    for (int i = 0; i < rows; ++i) {
      for (int k = 0; k < count; ++k) {
        const float* in = products + (static_cast<std::size_t>(i) * batch + k) * cols;
        for (int j = 0; j < cols; ++j) {
          c[i * cols + j] += in[j];
        }
      }
    }
  }
}
