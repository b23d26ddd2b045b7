// Halves the range with tasks, until a task has only one or two points left.

#include "trapezoid.hpp"

static double sum_heights(double (*f)(double), double a, double h, std::int64_t lo,
                          std::int64_t hi) {
  if (hi - lo <= 2) {
    double sum = 0;
    for (std::int64_t i = lo; i < hi; ++i) {
      sum += f(a + i * h);
    }
    return sum;
  }
  const std::int64_t mid = (lo + hi) / 2;
  double left = 0;
  double right = 0;
#pragma omp task shared(left)
  left = sum_heights(f, a, h, lo, mid);
#pragma omp task shared(right)
  right = sum_heights(f, a, h, mid, hi);
#pragma omp taskwait
  return left + right;
}

double trapezoid(double (*f)(double), double a, double b, std::int64_t n) {
  const double h = (b - a) / n;
  double inner = 0;
#pragma omp parallel
#pragma omp single
  inner = sum_heights(f, a, h, 1, n);
  return h * (inner + (f(a) + f(b)) / 2);
}
