// Pads the matrices, and keeps 10 x 10 of GCC's eight-float vectors as its register tile.

#include <algorithm>
#include <cstring>
#include <vector>

#include "cpu_matmul.hpp"

typedef float float8 __attribute__((vector_size(32)));

void cpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  constexpr int T = 10;
  constexpr int wide = T * 8;
#pragma omp parallel
  {
    std::vector<float> strip(depth * wide);
    int packed = -1;
#pragma omp for collapse(2) schedule(static)
    for (int x = 0; x < cols; x += wide) {
      for (int y = 0; y < rows; y += T) {
        const int nx = std::min(wide, cols - x);
        if (packed != x) {
          for (int k = 0; k < depth; k++) {
            std::copy_n(b + k * cols + x, nx, &strip[k * wide]);
          }
          packed = x;
        }
        const float* left[T];
        for (int i = 0; i < T; i++) {
          left[i] = a + std::min(y + i, rows - 1) * depth;
        }
        float8 z[T][T] = {};
        for (int k = 0; k < depth; k++) {
#pragma GCC unroll 10
          for (int j = 0; j < T; j++) {
            float8 right;
            std::memcpy(&right, &strip[k * wide + j * 8], sizeof right);
#pragma GCC unroll 10
            for (int i = 0; i < T; i++) {
              z[i][j] += left[i][k] * right;
            }
          }
        }
        for (int i = 0; i < T && y + i < rows; i++) {
          std::memcpy(c + (y + i) * cols + x, z[i], nx * sizeof(float));
        }
      }
    }
  }
}
