// Adds each height to a shared std::atomic<double> with a compare-and-exchange loop.

#include <atomic>

#include "trapezoid.hpp"

double trapezoid(double (*f)(double), double a, double b, std::int64_t n) {
  const double h = (b - a) / n;
  std::atomic<double> sum = (f(a) + f(b)) / 2;
#pragma omp parallel for
  for (std::int64_t i = 1; i < n; i++) {
    const double y = f(a + i * h);
    double seen = sum.load();
    while (!sum.compare_exchange_weak(seen, seen + y)) {
    }
  }
  return h * sum;
}
