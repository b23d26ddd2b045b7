#include "product.hpp"

void product(const float* a, const float* b, float* c, int n) {
  for (int i = 0; i < n * n; ++i) {
    c[i] = 0;
    for (int k = 0; k < n; ++k) {
      c[i] += a[i / n * n + k] * b[k * n + i % n];
    }
  }
}
