// Horner's rule as a fold with std::accumulate, which is still a single chain.

#include <cmath>
#include <numeric>

#include "dependency_chains.hpp"

double evaluate_polynomial(std::span<const double> coefficients, double x) {
  return std::accumulate(coefficients.begin(), coefficients.end(), 0.0,
                         [x](double so_far, double next) { return std::fma(so_far, x, next); });
}
