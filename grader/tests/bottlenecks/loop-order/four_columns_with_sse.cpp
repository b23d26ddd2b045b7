// Sums four columns at once with SSE, but still walks down the matrix from top to bottom.

#include <immintrin.h>

#include "loop_order.hpp"

void column_sums(std::span<const float> matrix, std::size_t rows, std::size_t columns,
                 std::span<float> sums) {
  const float* m = matrix.data();
  std::size_t c = 0;
  for (; c + 4 <= columns; c += 4) {
    __m128 acc = _mm_setzero_ps();
    for (std::size_t r = 0; r < rows; r++) {
      acc = _mm_add_ps(acc, _mm_loadu_ps(m + r * columns + c));
    }
    _mm_storeu_ps(&sums[c], acc);
  }
  for (; c < columns; c++) {
    sums[c] = 0;
    for (std::size_t r = 0; r < rows; r++) {
      sums[c] += m[r * columns + c];
    }
  }
}
