// Each magnitude comes from a maximum and a minimum of the signed terms, in two passes.
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/inner_product.h>
#include <thrust/reduce.h>

#include <cmath>
#include <limits>

#include "solver_reductions.hpp"

constexpr double infinity = std::numeric_limits<double>::infinity();

using Max = thrust::maximum<double>;
using Min = thrust::minimum<double>;
using Times = thrust::multiplies<double>;

struct Ratio {
  __host__ __device__ double operator()(double x, double dx) const {
    if (dx >= 0) {
      return infinity;
    }
    return -x / dx;
  }
};

double max_residual(const double* c, std::size_t n) {
  double high = thrust::reduce(thrust::device, c, c + n, 0.0, Max());
  double low = thrust::reduce(thrust::device, c, c + n, 0.0, Min());
  return std::fmax(std::fabs(high), std::fabs(low));
}

double max_complementarity(const double* x, const double* z, std::size_t n) {
  double high = thrust::inner_product(thrust::device, x, x + n, z, 0.0, Max(), Times());
  double low = thrust::inner_product(thrust::device, x, x + n, z, 0.0, Min(), Times());
  return std::fmax(std::fabs(high), std::fabs(low));
}

double max_step(const double* x, const double* dx, std::size_t n) {
  if (thrust::reduce(thrust::device, dx, dx + n, 0.0, Min()) >= 0) {
    return infinity;
  }
  return thrust::inner_product(thrust::device, x, x + n, dx, infinity, Min(), Ratio());
}
