// Each item of the reduction loops over 64 consecutive elements, so the loads are not coalesced.
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform_reduce.h>

#include <cmath>
#include <limits>

#include "solver_reductions.hpp"

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::size_t chunk_size = 64;

struct Residual {
  const double* c;

  __host__ __device__ double operator()(std::size_t i) const { return std::fabs(c[i]); }
};

struct Complementarity {
  const double* x;
  const double* z;

  __host__ __device__ double operator()(std::size_t i) const { return std::fabs(x[i] * z[i]); }
};

struct Step {
  const double* x;
  const double* dx;

  __host__ __device__ double operator()(std::size_t i) const {
    return dx[i] < 0 ? -x[i] / dx[i] : infinity;
  }
};

template <typename Term, typename Combine>
struct ReduceChunk {
  std::size_t n;
  Term term;
  double start;
  Combine combine;

  __host__ __device__ double operator()(std::size_t chunk) const {
    double result = start;
    for (std::size_t i = chunk * chunk_size; i < (chunk + 1) * chunk_size && i < n; ++i) {
      result = combine(result, term(i));
    }
    return result;
  }
};

template <typename Term, typename Combine>
double reduce_terms(std::size_t n, Term term, double start, Combine combine) {
  const thrust::counting_iterator<std::size_t> first(0);
  const std::size_t chunks = (n + chunk_size - 1) / chunk_size;
  const ReduceChunk<Term, Combine> reduce_chunk{n, term, start, combine};
  return thrust::transform_reduce(thrust::device, first, first + chunks, reduce_chunk, start,
                                  combine);
}

double max_residual(const double* c, std::size_t n) {
  return reduce_terms(n, Residual{c}, 0.0, thrust::maximum<double>());
}

double max_complementarity(const double* x, const double* z, std::size_t n) {
  return reduce_terms(n, Complementarity{x, z}, 0.0, thrust::maximum<double>());
}

double max_step(const double* x, const double* dx, std::size_t n) {
  return reduce_terms(n, Step{x, dx}, infinity, thrust::minimum<double>());
}
