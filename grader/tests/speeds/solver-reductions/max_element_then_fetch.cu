// Finds the position of the extreme with max_element, and fetches its value with a second call.
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>

#include <cmath>
#include <limits>

#include "solver_reductions.hpp"

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Residual {
  const double* c;

  __host__ __device__ double operator()(std::size_t i) const { return std::fabs(c[i]); }
};

struct Product {
  const double* x;
  const double* z;

  __host__ __device__ double operator()(std::size_t i) const { return std::fabs(x[i] * z[i]); }
};

// Negated, so that the shortest step is the largest term.
struct NegatedStep {
  const double* x;
  const double* dx;

  __host__ __device__ double operator()(std::size_t i) const {
    return dx[i] < 0 ? x[i] / dx[i] : -infinity;
  }
};

template <typename Term>
double largest(Term term, std::size_t n, double start) {
  if (n == 0) {
    return start;
  }
  const auto terms =
      thrust::make_transform_iterator(thrust::counting_iterator<std::size_t>(0), term);
  const auto best = thrust::max_element(thrust::device, terms, terms + n);
  return thrust::reduce(thrust::device, best, best + 1, start, thrust::maximum<double>());
}

double max_residual(const double* c, std::size_t n) {
  return largest(Residual{c}, n, 0);
}

double max_complementarity(const double* x, const double* z, std::size_t n) {
  return largest(Product{x, z}, n, 0);
}

double max_step(const double* x, const double* dx, std::size_t n) {
  return -largest(NegatedStep{x, dx}, n, -infinity);
}
