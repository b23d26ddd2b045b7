// Calls the fused transform once for each 524,288 elements, and each call waits for the GPU.
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include <algorithm>
#include <cmath>

#include "fused_transform.hpp"

constexpr std::size_t chunk = 1 << 19;

struct TwicePlusSine {
  __host__ __device__ float operator()(float x, float y) const { return 2 * x + std::sin(y); }
};

void twice_plus_sine(const float* x, const float* y, float* z, std::size_t n) {
  for (std::size_t begin = 0; begin < n; begin += chunk) {
    const std::size_t end = std::min(n, begin + chunk);
    thrust::transform(thrust::device, x + begin, x + end, y + begin, z + begin, TwicePlusSine());
  }
}
