// Hillis-Steele over the whole array, with a launch for each distance and a temporary.
#include "gpu_scan.hpp"

__global__ void add_from_distance(const unsigned* from, unsigned* to, int n, int distance) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    to[i] = from[i] + (i >= distance ? from[i - distance] : 0);
  }
}

void running_totals(const unsigned* in, unsigned* out, int n, void* scratch) {
  if (n == 0) {
    return;
  }
  unsigned* spare = nullptr;
  cudaMallocAsync(&spare, n * sizeof(unsigned), 0);
  const unsigned* from = in;
  for (int distance = 1; distance < n; distance *= 2) {
    unsigned* to = from == out ? spare : out;
    add_from_distance<<<(n + 511) / 512, 512>>>(from, to, n, distance);
    from = to;
  }
  if (from != out) {
    cudaMemcpyAsync(out, from, n * sizeof(unsigned), cudaMemcpyDeviceToDevice);
  }
  cudaFreeAsync(spare, 0);
}
