// Stores the sines in z, and adds 2 x in a second pass, so nothing is allocated.
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include <cmath>

#include "fused_transform.hpp"

struct Sine {
  __host__ __device__ float operator()(float y) const { return std::sin(y); }
};

struct TwicePlus {
  __host__ __device__ float operator()(float x, float sine) const { return 2 * x + sine; }
};

void twice_plus_sine(const float* x, const float* y, float* z, std::size_t n) {
  thrust::transform(thrust::device, y, y + n, z, Sine());
  thrust::transform(thrust::device, x, x + n, z, z, TwicePlus());
}
