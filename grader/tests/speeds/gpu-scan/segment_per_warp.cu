// Each warp sums a segment of 1,024 elements, the sums are scanned recursively, and each warp then
// scans its segment with shuffles. There is no shared memory.
#include "gpu_scan.hpp"

constexpr int segment = 1024;
constexpr unsigned full_mask = 0xFFFFFFFF;

__global__ void segment_sums(const unsigned* __restrict__ in, unsigned* __restrict__ sums, int n) {
  const int warp = blockIdx.x * 4 + threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  unsigned sum = 0;
#pragma unroll
  for (int k = 0; k < segment; k += 32) {
    const int i = warp * segment + k + lane;
    sum += i < n ? in[i] : 0;
  }
  for (int d = 16; d > 0; d /= 2) {
    sum += __shfl_down_sync(full_mask, sum, d);
  }
  if (lane == 0 && warp * segment < n) {
    sums[warp] = sum;
  }
}

__global__ void scan_segments(const unsigned* __restrict__ in, unsigned* __restrict__ out,
                              const unsigned* offsets, int n) {
  const int warp = blockIdx.x * 4 + threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  if (warp * segment >= n) {
    return;
  }
  unsigned carry = warp > 0 ? offsets[warp - 1] : 0;
  for (int base = warp * segment + lane; base < (warp + 1) * segment; base += 256) {
    unsigned v[8];
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      v[k] = base + 32 * k < n ? in[base + 32 * k] : 0;
    }
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      for (int d = 1; d < 32; d *= 2) {
        const unsigned before = __shfl_up_sync(full_mask, v[k], d);
        v[k] += lane >= d ? before : 0;
      }
      if (base + 32 * k < n) {
        out[base + 32 * k] = carry + v[k];
      }
      carry += __shfl_sync(full_mask, v[k], 31);
    }
  }
}

void running_totals(const unsigned* in, unsigned* out, int n, void* scratch) {
  if (n == 0) {
    return;
  }
  const int warps = (n + segment - 1) / segment;
  unsigned* sums = static_cast<unsigned*>(scratch);
  if (warps > 1) {
    segment_sums<<<(warps + 3) / 4, 128>>>(in, sums, n);
    running_totals(sums, sums + warps, warps, sums + 2 * warps);
  }
  scan_segments<<<(warps + 3) / 4, 128>>>(in, out, sums + warps, n);
}
