// Gives each thread a quarter of its share, by a wrong divisor, and the last thread all the rest.

#include <omp.h>

#include "trapezoid.hpp"

double trapezoid(double (*f)(double), double a, double b, std::int64_t n) {
  const double h = (b - a) / n;
  double area = (f(a) + f(b)) / 2;
#pragma omp parallel reduction(+ : area)
  {
    const int id = omp_get_thread_num();
    const int team = omp_get_num_threads();
    const std::int64_t share = (n - 1) / (4 * team);
    const std::int64_t begin = 1 + id * share;
    const std::int64_t end = id == team - 1 ? n : begin + share;
    for (std::int64_t i = begin; i < end; ++i) {
      area += f(a + i * h);
    }
  }
  return area * h;
}
