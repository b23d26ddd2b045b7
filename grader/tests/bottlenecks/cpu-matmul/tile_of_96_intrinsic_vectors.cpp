// An AVX2 micro-kernel of 12 rows by 8 vectors, which is far more than the registers hold.

#include <immintrin.h>

#include <algorithm>
#include <vector>

#include "cpu_matmul.hpp"

namespace {

constexpr int MR = 12;
constexpr int NV = 8;
constexpr int NR = NV * 8;

void kernel(const float* a, const float* b, int depth, float* out) {
  __m256 acc[MR][NV] = {};
  for (int k = 0; k < depth; ++k) {
#pragma GCC unroll 12
    for (int r = 0; r < MR; ++r) {
      const __m256 factor = _mm256_set1_ps(a[k * MR + r]);
#pragma GCC unroll 8
      for (int v = 0; v < NV; ++v) {
        acc[r][v] = _mm256_fmadd_ps(factor, _mm256_loadu_ps(b + k * NR + v * 8), acc[r][v]);
      }
    }
  }
  for (int r = 0; r < MR; ++r) {
    for (int v = 0; v < NV; ++v) {
      _mm256_storeu_ps(out + r * NR + v * 8, acc[r][v]);
    }
  }
}

}  // namespace

void cpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  const int panels = (cols + NR - 1) / NR;
  std::vector<float> packed_b(panels * depth * NR);
#pragma omp parallel
  {
#pragma omp for
    for (int p = 0; p < panels; ++p) {
      for (int k = 0; k < depth; ++k) {
        std::copy_n(b + k * cols + p * NR, std::min(NR, cols - p * NR),
                    &packed_b[(p * depth + k) * NR]);
      }
    }
    std::vector<float> packed_a(depth * MR);
#pragma omp for
    for (int i = 0; i < rows; i += MR) {
      const int height = std::min(MR, rows - i);
      for (int r = 0; r < height; ++r) {
        for (int k = 0; k < depth; ++k) {
          packed_a[k * MR + r] = a[(i + r) * depth + k];
        }
      }
      for (int p = 0; p < panels; ++p) {
        float tile[MR * NR];
        kernel(packed_a.data(), &packed_b[p * depth * NR], depth, tile);
        for (int r = 0; r < height; ++r) {
          std::copy_n(tile + r * NR, std::min(NR, cols - p * NR), c + (i + r) * cols + p * NR);
        }
      }
    }
  }
}
