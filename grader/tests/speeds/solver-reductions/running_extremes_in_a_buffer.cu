// A buffer of 50,000 running extremes is updated for each batch, and reduced once at the end.
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reduce.h>
#include <thrust/transform.h>

#include <cmath>
#include <limits>

#include "solver_reductions.hpp"

constexpr double infinity = std::numeric_limits<double>::infinity();

constexpr std::size_t batch = 50'000;

template <class Term, class Combine>
double in_batches(std::size_t n, double start, Term term, Combine combine) {
  thrust::device_vector<double> best(batch, start);
  for (std::size_t first = 0; first < n; first += batch) {
    const std::size_t count = n - first < batch ? n - first : batch;
    thrust::counting_iterator<std::size_t> index(first);
    thrust::transform(thrust::device, index, index + count, best.begin(), best.begin(), term);
  }
  return thrust::reduce(best.begin(), best.end(), start, combine);
}

double max_residual(const double* c, std::size_t n) {
  auto update = [=] __host__ __device__(std::size_t i, double best) {
    return std::fmax(best, std::fabs(c[i]));
  };
  return in_batches(n, 0, update, thrust::maximum<double>());
}

double max_complementarity(const double* x, const double* z, std::size_t n) {
  auto update = [=] __host__ __device__(std::size_t i, double best) {
    return std::fmax(best, std::fabs(x[i] * z[i]));
  };
  return in_batches(n, 0, update, thrust::maximum<double>());
}

double max_step(const double* x, const double* dx, std::size_t n) {
  auto update = [=] __host__ __device__(std::size_t i, double best) {
    return dx[i] < 0 ? std::fmin(best, -x[i] / dx[i]) : best;
  };
  return in_batches(n, infinity, update, thrust::minimum<double>());
}
