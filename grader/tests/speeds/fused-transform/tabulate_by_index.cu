// Uses tabulate with a function object that holds the pointers and reads both arrays by index.
#include <thrust/execution_policy.h>
#include <thrust/tabulate.h>

#include <cmath>

#include "fused_transform.hpp"

struct ResultAt {
  const float* x;
  const float* y;

  __host__ __device__ float operator()(std::size_t i) const { return 2 * x[i] + std::sin(y[i]); }
};

void twice_plus_sine(const float* x, const float* y, float* z, std::size_t n) {
  thrust::tabulate(thrust::device, z, z + n, ResultAt{x, y});
}
