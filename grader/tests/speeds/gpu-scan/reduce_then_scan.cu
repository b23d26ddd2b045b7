// Two launches of up to 1,024 blocks: one adds up each block's share, and one scans it.
#include "gpu_scan.hpp"

constexpr int threads = 256;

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

__global__ void reduce_shares(const unsigned* in, int n, int share, unsigned* sums) {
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
}

__global__ void scan_shares(const unsigned* in, unsigned* out, int n, int share,
                            const unsigned* sums) {
  const int first = blockIdx.x * share;
  const int end = min(n, first + share);
  unsigned total = 0;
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
  const int share = (n + 1024 * threads - 1) / (1024 * threads) * threads;
  const int blocks = (n + share - 1) / share;
  auto* sums = static_cast<unsigned*>(scratch);
  reduce_shares<<<blocks, threads>>>(in, n, share, sums);
  scan_shares<<<blocks, threads>>>(in, out, n, share, sums);
}
