// Transposes b, and computes 8 x 8 dot products at once, each in its own AVX2 accumulator.

#include <immintrin.h>

#include <algorithm>
#include <vector>

#include "cpu_matmul.hpp"

static float add_lanes(__m256 v) {
  __m128 half = _mm_add_ps(_mm256_castps256_ps128(v), _mm256_extractf128_ps(v, 1));
  half = _mm_add_ps(half, _mm_movehl_ps(half, half));
  return _mm_cvtss_f32(_mm_add_ss(half, _mm_movehdup_ps(half)));
}

void cpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  // Groups of 8 rows or columns are interleaved in runs of 8 values, and padded with zeros.
  const int runs = (depth + 7) / 8;
  const int group = runs * 64;
  std::vector<float> bt((cols + 7) / 8 * group);
#pragma omp parallel
  {
#pragma omp for
    for (int j0 = 0; j0 < cols; j0 += 8) {
      for (int k = 0; k < depth; ++k) {
        for (int j = j0; j < std::min(j0 + 8, cols); ++j) {
          bt[j0 / 8 * group + k / 8 * 64 + (j - j0) * 8 + k % 8] = b[k * cols + j];
        }
      }
    }
    std::vector<float> at(group);
#pragma omp for
    for (int i0 = 0; i0 < rows; i0 += 8) {
      for (int i = i0; i < std::min(i0 + 8, rows); ++i) {
        for (int k = 0; k < depth; ++k) {
          at[k / 8 * 64 + (i - i0) * 8 + k % 8] = a[i * depth + k];
        }
      }
      for (int j0 = 0; j0 < cols; j0 += 8) {
        __m256 dots[8][8] = {};
        for (int run = 0; run < runs; ++run) {
          const float* p = &at[run * 64];
          const float* q = &bt[j0 / 8 * group + run * 64];
#pragma GCC unroll 8
          for (int i = 0; i < 8; ++i) {
#pragma GCC unroll 8
            for (int j = 0; j < 8; ++j) {
              dots[i][j] = _mm256_fmadd_ps(_mm256_loadu_ps(p + i * 8), _mm256_loadu_ps(q + j * 8),
                                           dots[i][j]);
            }
          }
        }
        for (int i = 0; i < 8 && i0 + i < rows; ++i) {
          for (int j = 0; j < 8 && j0 + j < cols; ++j) {
            c[(i0 + i) * cols + j0 + j] = add_lanes(dots[i][j]);
          }
        }
      }
    }
  }
}
