// Decoupled look-back by a warp, over tiles that are staged in shared memory for 31 a thread.
#include "gpu_scan.hpp"

constexpr int threads = 256;
constexpr int items = 31;  // An odd stride has no bank conflicts.
constexpr int tile_size = threads * items;

// A status has a flag in its upper half and a sum in its lower half.
using Status = unsigned long long;
constexpr Status has_aggregate = Status{1} << 32;
constexpr Status has_prefix = Status{2} << 32;

__device__ unsigned warp_scan(unsigned value) {
  const int lane = threadIdx.x % 32;
  for (int distance = 1; distance < 32; distance *= 2) {
    const unsigned earlier = __shfl_up_sync(0xFFFFFFFF, value, distance);
    if (lane >= distance) {
      value += earlier;
    }
  }
  return value;
}

// An inclusive scan over the block. Every thread must call it.
__device__ unsigned block_scan(unsigned value) {
  __shared__ unsigned warp_totals[threads / 32];
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  value = warp_scan(value);
  if (lane == 31) {
    warp_totals[warp] = value;
  }
  __syncthreads();
  if (warp == 0) {
    const unsigned total = warp_scan(lane < threads / 32 ? warp_totals[lane] : 0);
    if (lane < threads / 32) {
      warp_totals[lane] = total;
    }
  }
  __syncthreads();
  return warp > 0 ? value + warp_totals[warp - 1] : value;
}

__device__ unsigned look_back(volatile Status* statuses, int tile) {
  const int lane = threadIdx.x % 32;
  unsigned prefix = 0;
  for (int other = tile - 1 - lane;; other -= 32) {
    Status status = has_prefix;
    if (other >= 0) {
      do {
        status = statuses[other];
      } while (status == 0);
    }
    const unsigned complete = __ballot_sync(0xFFFFFFFF, status >= has_prefix);
    const bool needed = complete == 0 || lane < __ffs(complete);
    prefix += __reduce_add_sync(0xFFFFFFFF, needed ? static_cast<unsigned>(status) : 0U);
    if (complete != 0) {
      return prefix;
    }
  }
}

__global__ void scan_kernel(const unsigned* __restrict__ in, unsigned* __restrict__ out, int n,
                            Status* counter, volatile Status* statuses) {
  __shared__ unsigned staged[tile_size];
  __shared__ int tile;
  __shared__ unsigned tile_prefix;
  if (threadIdx.x == 0) {
    tile = atomicAdd(counter, 1);
  }
  __syncthreads();
  const int first = tile * tile_size;
#pragma unroll
  for (int j = 0; j < items; ++j) {
    const int t = j * threads + threadIdx.x;
    staged[t] = first + t < n ? in[first + t] : 0;
  }
  __syncthreads();

  unsigned* own = staged + threadIdx.x * items;
  unsigned sum = 0;
  for (int j = 0; j < items; ++j) {
    sum += own[j];
  }
  const unsigned scanned = block_scan(sum);

  // The last thread holds the tile's sum, so its warp looks back.
  if (threadIdx.x >= threads - 32) {
    if (threadIdx.x == threads - 1) {
      statuses[tile] = has_aggregate | scanned;
    }
    const unsigned prefix = look_back(statuses, tile);
    if (threadIdx.x == threads - 1) {
      statuses[tile] = has_prefix | (prefix + scanned);
      tile_prefix = prefix;
    }
  }
  __syncthreads();

  unsigned total = tile_prefix + scanned - sum;
  for (int j = 0; j < items; ++j) {
    total += own[j];
    own[j] = total;
  }
  __syncthreads();
#pragma unroll
  for (int j = 0; j < items; ++j) {
    const int t = j * threads + threadIdx.x;
    if (first + t < n) {
      out[first + t] = staged[t];
    }
  }
}

void running_totals(const unsigned* in, unsigned* out, int n, void* scratch) {
  if (n == 0) {
    return;
  }
  const int tiles = (n + tile_size - 1) / tile_size;
  auto* words = static_cast<Status*>(scratch);
  cudaMemsetAsync(words, 0, (tiles + 1) * sizeof(Status));
  scan_kernel<<<tiles, threads>>>(in, out, n, words, words + 1);
}
