// A Sklansky scan in shared memory, with one element a thread, and a second pass for the offsets.
#include "gpu_scan.hpp"

const int B = 1024;

__global__ void sklansky(const unsigned* in, unsigned* out, unsigned* last, int n) {
  __shared__ unsigned s[B];
  int t = threadIdx.x;
  int i = blockIdx.x * B + t;
  s[t] = i < n ? in[i] : 0;
  for (int width = 1; width < B; width *= 2) {
    __syncthreads();
    if (t & width) {
      s[t] += s[(t & ~(width - 1)) - 1];
    }
  }
  if (i < n) {
    out[i] = s[t];
  }
  if (t == B - 1) {
    last[blockIdx.x] = s[t];
  }
}

__global__ void add_before(unsigned* out, const unsigned* before, int n) {
  int i = (blockIdx.x + 1) * B + threadIdx.x;
  if (i < n) {
    out[i] += before[blockIdx.x];
  }
}

void running_totals(const unsigned* in, unsigned* out, int n, void* scratch) {
  if (n == 0) {
    return;
  }
  int blocks = (n + B - 1) / B;
  unsigned* last = (unsigned*)scratch;
  sklansky<<<blocks, B>>>(in, out, last, n);
  if (blocks > 1) {
    running_totals(last, last + blocks, blocks, last + 2 * blocks);
    add_before<<<blocks - 1, B>>>(out, last + blocks, n);
  }
}
