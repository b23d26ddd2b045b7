// 16,384 strided workers fill a device_vector, and the host reduces a copy of it.
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/tabulate.h>

#include <cmath>
#include <limits>

#include "solver_reductions.hpp"

constexpr int workers = 16384;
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
struct Worker {
  Term term;
  std::size_t n;
  double start;

  __host__ __device__ double operator()(std::size_t worker) const {
    double best = start;
    for (std::size_t i = worker; i < n; i += workers) {
      best = std::fmax(best, term(i));
    }
    return best;
  }
};

template <typename Term>
double largest(Term term, std::size_t n, double start) {
  thrust::device_vector<double> partials(workers);
  thrust::tabulate(thrust::device, partials.begin(), partials.end(), Worker<Term>{term, n, start});
  const thrust::host_vector<double> on_host = partials;
  return *std::max_element(on_host.begin(), on_host.end());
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
