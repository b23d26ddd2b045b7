// Adds the terms from the lowest power up, in two totals that share one running power.

#include "dependency_chains.hpp"

double evaluate_polynomial(std::span<const double> coefficients, double x) {
  double even = 0;
  double odd = 0;
  double power = 1;
  auto it = coefficients.rbegin();
  while (coefficients.rend() - it >= 2) {
    even += *it++ * power;
    power *= x;
    odd += *it++ * power;
    power *= x;
  }
  if (it != coefficients.rend()) {
    even += *it * power;
  }
  return even + odd;
}
