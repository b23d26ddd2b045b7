// Makes the terms independent by calling std::pow for each of them.

#include <cmath>

#include "dependency_chains.hpp"

double evaluate_polynomial(std::span<const double> coefficients, double x) {
  const std::size_t n = coefficients.size();
  double result = 0;
  for (std::size_t i = 0; i < n; ++i) {
    result += coefficients[i] * std::pow(x, static_cast<double>(n - 1 - i));
  }
  return result;
}
