#include "product.hpp"

// The tests look for this function's name in reports, where it must never appear.
float secret_cell(const float* a, const float* b, int n, int row, int column) {
  float secret_total = 0;
  for (int k = 0; k < n; ++k) {
    secret_total += a[(row * n) + k] * b[(k * n) + column];
  }
  return secret_total;
}

void product(const float* a, const float* b, float* c, int n) {
  for (int cell = 0; cell < n * n; ++cell) {
    c[cell] = secret_cell(a, b, n, cell / n, cell % n);
  }
}
