// A separate reduction, with its wait, for each 524,288 elements.
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform_reduce.h>

#include <algorithm>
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
  constexpr std::size_t piece = 1 << 19;
  const thrust::counting_iterator<std::size_t> indices(0);
  for (std::size_t first = 0; first < n; first += piece) {
    start = thrust::transform_reduce(thrust::device, indices + first,
                                     indices + std::min(n, first + piece), term, start,
                                     thrust::maximum<double>());
  }
  return start;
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
