// Keeps a 4 x 4 register tile of c, and checks the bounds before every multiply-add.

#include "cpu_matmul.hpp"

void cpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  constexpr int MR = 4;
  constexpr int NR = 4;
#pragma omp parallel for
  for (int i = 0; i < rows; i += MR) {
    for (int j = 0; j < cols; j += NR) {
      float acc[MR][NR] = {};
      for (int k = 0; k < depth; ++k) {
#pragma GCC unroll 4
        for (int r = 0; r < MR; ++r) {
#pragma GCC unroll 4
          for (int s = 0; s < NR; ++s) {
            if (i + r < rows && j + s < cols) {
              acc[r][s] += a[(i + r) * depth + k] * b[k * cols + j + s];
            }
          }
        }
      }
      for (int r = 0; r < MR; ++r) {
        for (int s = 0; s < NR; ++s) {
          if (i + r < rows && j + s < cols) {
            c[(i + r) * cols + j + s] = acc[r][s];
          }
        }
      }
    }
  }
}
