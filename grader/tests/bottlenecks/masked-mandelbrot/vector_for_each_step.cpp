// Holds a complex number in a std::vector, and returns a new one from every operation.

#include <vector>

#include "masked_mandelbrot.hpp"

using Complex = std::vector<float>;

static Complex times(const Complex& p, const Complex& q) {
  return {p[0] * q[0] - p[1] * q[1], p[0] * q[1] + p[1] * q[0]};
}

static Complex plus(const Complex& p, const Complex& q) {
  return {p[0] + q[0], p[1] + q[1]};
}

void escape_counts(std::span<const float> real, std::span<const float> imaginary, int limit,
                   std::span<int> counts) {
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const Complex c = {real[i], imaginary[i]};
    Complex z = {0, 0};
    int steps = 0;
    while (steps < limit && z[0] * z[0] + z[1] * z[1] <= 4) {
      z = plus(times(z, z), c);
      ++steps;
    }
    counts[i] = steps;
  }
}
