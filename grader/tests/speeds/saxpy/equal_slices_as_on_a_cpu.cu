// The array is cut into one contiguous slice for each of 16,384 threads, as it would be on a CPU.
#include "saxpy.hpp"

__global__ void slice_kernel(float a, const float* x, float* y, std::size_t n, std::size_t slice) {
  const std::size_t id = blockIdx.x * blockDim.x + threadIdx.x;
  const std::size_t begin = id * slice;
  const std::size_t end = begin + slice < n ? begin + slice : n;
  for (std::size_t i = begin; i < end; i++) {
    y[i] = a * x[i] + y[i];
  }
}

void saxpy(float a, const float* x, float* y, std::size_t n) {
  if (n == 0) {
    return;
  }
  slice_kernel<<<128, 128>>>(a, x, y, n, (n + 16383) / 16384);
}
