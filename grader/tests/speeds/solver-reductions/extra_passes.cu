// Takes a maximum and a minimum in separate passes, and counts the negative steps first.
#include <thrust/count.h>
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/inner_product.h>
#include <thrust/reduce.h>

#include <algorithm>
#include <limits>

#include "solver_reductions.hpp"

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Times {
  __host__ __device__ double operator()(double x, double z) const { return x * z; }
};

struct IsNegative {
  __host__ __device__ bool operator()(double dx) const { return dx < 0; }
};

struct Step {
  __host__ __device__ double operator()(double x, double dx) const {
    return dx < 0 ? -x / dx : infinity;
  }
};

double max_residual(const double* c, std::size_t n) {
  const double high = thrust::reduce(thrust::device, c, c + n, 0.0, thrust::maximum<double>());
  const double low = thrust::reduce(thrust::device, c, c + n, 0.0, thrust::minimum<double>());
  return std::max(high, -low);
}

double max_complementarity(const double* x, const double* z, std::size_t n) {
  const double high =
      thrust::inner_product(thrust::device, x, x + n, z, 0.0, thrust::maximum<double>(), Times());
  const double low =
      thrust::inner_product(thrust::device, x, x + n, z, 0.0, thrust::minimum<double>(), Times());
  return std::max(high, -low);
}

double max_step(const double* x, const double* dx, std::size_t n) {
  if (thrust::count_if(thrust::device, dx, dx + n, IsNegative()) == 0) {
    return infinity;
  }
  return thrust::inner_product(thrust::device, x, x + n, dx, infinity, thrust::minimum<double>(),
                               Step());
}
