// expect: race
// Every thread writes the shared width while others read it. `flush` makes no thread wait.
#include "trapezoid.hpp"

double trapezoid(double (*f)(double), double a, double b, std::int64_t n) {
  double width = 0;
  double sum = (f(a) + f(b)) / 2;
#pragma omp parallel
  {
    width = (b - a) / static_cast<double>(n);
#pragma omp flush
#pragma omp for reduction(+ : sum)
    for (std::int64_t i = 1; i < n; ++i) {
      sum += f(a + static_cast<double>(i) * width);
    }
  }
  return width * sum;
}
