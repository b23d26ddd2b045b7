// Each item combines one element from each half of the arrays before the reduction.
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform_reduce.h>

#include <cmath>
#include <limits>

#include "solver_reductions.hpp"

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Residual {
  const double* c;

  __host__ __device__ double operator()(int i) const { return std::fabs(c[i]); }
};

struct Product {
  const double* x;
  const double* z;

  __host__ __device__ double operator()(int i) const { return std::fabs(x[i] * z[i]); }
};

// The smallest step is minus the largest of these.
struct NegatedStep {
  const double* x;
  const double* dx;

  __host__ __device__ double operator()(int i) const {
    const double numerator = x[i];
    return dx[i] < 0 ? numerator / dx[i] : -infinity;
  }
};

template <class Term>
struct Folded {
  Term term;
  int offset;

  __host__ __device__ double operator()(int i) const {
    return std::fmax(term(i), term(i + offset));
  }
};

// For an odd n the halves share the middle element, which does not change a maximum.
template <class Term>
double largest(Term term, int n, double start) {
  const thrust::counting_iterator<int> zero(0);
  return thrust::transform_reduce(thrust::device, zero, zero + (n + 1) / 2,
                                  Folded<Term>{term, n / 2}, start, thrust::maximum<double>());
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
