// Splits the polynomial recursively into even and odd powers, copying each half to a new vector.

#include <vector>

#include "dependency_chains.hpp"

// The lowest power comes first here.
static double evaluate(const std::vector<double>& p, double x) {
  if (p.size() <= 1) {
    return p.empty() ? 0 : p[0];
  }
  std::vector<double> even;
  std::vector<double> odd;
  for (std::size_t i = 0; i < p.size(); i += 2) {
    even.push_back(p[i]);
    if (i + 1 < p.size()) {
      odd.push_back(p[i + 1]);
    }
  }
  return evaluate(even, x * x) + x * evaluate(odd, x * x);
}

double evaluate_polynomial(std::span<const double> coefficients, double x) {
  return evaluate({coefficients.rbegin(), coefficients.rend()}, x);
}
