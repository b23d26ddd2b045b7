// Fuses the two maxima, but max_step first copies the elements with dx < 0 into temporaries.
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/inner_product.h>
#include <thrust/transform_reduce.h>

#include <cmath>
#include <limits>

#include "solver_reductions.hpp"

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Magnitude {
  __host__ __device__ double operator()(double value) const { return std::fabs(value); }
};

struct ProductMagnitude {
  __host__ __device__ double operator()(double x, double z) const { return std::fabs(x * z); }
};

struct IsNegative {
  __host__ __device__ bool operator()(double value) const { return value < 0; }
};

struct Step {
  __host__ __device__ double operator()(double x, double dx) const { return -x / dx; }
};

double max_residual(const double* c, std::size_t n) {
  return thrust::transform_reduce(thrust::device, c, c + n, Magnitude(), 0.0,
                                  thrust::maximum<double>());
}

double max_complementarity(const double* x, const double* z, std::size_t n) {
  return thrust::inner_product(thrust::device, x, x + n, z, 0.0, thrust::maximum<double>(),
                               ProductMagnitude());
}

double max_step(const double* x, const double* dx, std::size_t n) {
  const std::size_t count = thrust::count_if(thrust::device, dx, dx + n, IsNegative());
  if (count == 0) {
    return infinity;
  }
  thrust::device_vector<double> kept_x(count);
  thrust::device_vector<double> kept_dx(count);
  thrust::copy_if(thrust::device, x, x + n, dx, kept_x.begin(), IsNegative());
  thrust::copy_if(thrust::device, dx, dx + n, kept_dx.begin(), IsNegative());
  return thrust::inner_product(thrust::device, kept_x.begin(), kept_x.end(), kept_dx.begin(),
                               infinity, thrust::minimum<double>(), Step());
}
