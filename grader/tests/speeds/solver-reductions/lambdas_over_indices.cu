// A transform_reduce over a counting iterator for each result, with lambdas that index the arrays.
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform_reduce.h>

#include <cmath>
#include <limits>

#include "solver_reductions.hpp"

constexpr double infinity = std::numeric_limits<double>::infinity();

template <typename Term, typename Combine>
double reduce_terms(std::size_t n, Term term, double start, Combine combine) {
  const thrust::counting_iterator<std::size_t> first(0);
  return thrust::transform_reduce(thrust::device, first, first + n, term, start, combine);
}

double max_residual(const double* c, std::size_t n) {
  const auto term = [=] __host__ __device__(std::size_t i) { return std::fabs(c[i]); };
  return reduce_terms(n, term, 0.0, thrust::maximum<double>());
}

double max_complementarity(const double* x, const double* z, std::size_t n) {
  const auto term = [=] __host__ __device__(std::size_t i) { return std::fabs(x[i] * z[i]); };
  return reduce_terms(n, term, 0.0, thrust::maximum<double>());
}

double max_step(const double* x, const double* dx, std::size_t n) {
  const auto term = [=] __host__ __device__(std::size_t i) {
    return dx[i] < 0 ? -x[i] / dx[i] : infinity;
  };
  return reduce_terms(n, term, infinity, thrust::minimum<double>());
}
