// expect: race
// A static variable is shared, even if the optimiser could keep it in a register.
#include "trapezoid.hpp"

static double x;

double trapezoid(double (*f)(double), double a, double b, std::int64_t n) {
  const double width = (b - a) / static_cast<double>(n);
  double sum = (f(a) + f(b)) / 2;
#pragma omp parallel for reduction(+ : sum)
  for (std::int64_t i = 1; i < n; ++i) {
    x = a + static_cast<double>(i) * width;
    sum += f(x);
  }
  return width * sum;
}
