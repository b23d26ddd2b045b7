// One cooperative launch of a block for each SM, with a grid barrier between the two phases.
#include <cooperative_groups.h>

#include "gpu_scan.hpp"

namespace cg = cooperative_groups;

constexpr int threads = 512;

__device__ unsigned warp_scan(unsigned value) {
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const unsigned earlier = __shfl_up_sync(0xFFFFFFFF, value, distance);
    value += threadIdx.x % 32 >= distance ? earlier : 0;
  }
  return value;
}

// Every thread of the block calls this. It gets its inclusive sum, and the block's in `total`.
__device__ unsigned block_scan(unsigned value, unsigned& total) {
  __shared__ unsigned warp_sums[threads / 32];
  value = warp_scan(value);
  if (threadIdx.x % 32 == 31) {
    warp_sums[threadIdx.x / 32] = value;
  }
  __syncthreads();
  total = 0;
  for (unsigned warp = 0; warp < threads / 32; ++warp) {
    value += warp < threadIdx.x / 32 ? warp_sums[warp] : 0;
    total += warp_sums[warp];
  }
  __syncthreads();
  return value;
}

__global__ void scan_kernel(const unsigned* in, unsigned* out, int n, int share, unsigned* sums) {
  const int first = blockIdx.x * share;
  const int end = min(n, first + share);
  unsigned sum = 0;
  for (int i = first + threadIdx.x; i < end; i += threads) {
    sum += in[i];
  }
  unsigned total = 0;
  block_scan(sum, total);
  if (threadIdx.x == 0) {
    sums[blockIdx.x] = total;
  }
  cg::this_grid().sync();
  unsigned earlier = 0;
  for (unsigned block = threadIdx.x; block < blockIdx.x; block += threads) {
    earlier += sums[block];
  }
  unsigned carry = 0;
  block_scan(earlier, carry);
  for (int base = first; base < end; base += threads) {
    const int i = base + threadIdx.x;
    const unsigned value = block_scan(i < end ? in[i] : 0, total);
    if (i < end) {
      out[i] = carry + value;
    }
    carry += total;
  }
}

void running_totals(const unsigned* in, unsigned* out, int n, void* scratch) {
  if (n == 0) {
    return;
  }
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  int share = (n + sms * threads - 1) / (sms * threads) * threads;
  void* arguments[] = {&in, &out, &n, &share, &scratch};
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(scan_kernel), (n + share - 1) / share,
                              threads, arguments);
}
