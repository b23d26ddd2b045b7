// A single pass in which each tile waits for the complete total of the one before it.
#include <cuda/atomic>

#include "gpu_scan.hpp"

constexpr int threads = 1024;
constexpr int each = 8;
constexpr int tile_size = threads * each;
// A status has flags in its upper half and a sum in its lower.
using Status = unsigned long long;
using AtomicStatus = cuda::atomic_ref<Status, cuda::thread_scope_device>;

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

__global__ void scan_kernel(const unsigned* in, unsigned* out, int n, Status* counter,
                            Status* statuses) {
  __shared__ int tile;
  __shared__ unsigned before;
  if (threadIdx.x == 0) {
    tile = atomicAdd(counter, 1);
  }
  __syncthreads();
  const int first = tile * tile_size + threadIdx.x * each;
  unsigned values[each];
  unsigned sum = 0;
  for (int k = 0; k < each; ++k) {
    sum += first + k < n ? in[first + k] : 0;
    values[k] = sum;
  }
  unsigned total = 0;
  const unsigned offset = block_scan(sum, total) - sum;
  if (threadIdx.x == 0) {
    Status status = 0;
    while (tile > 0 && status == 0) {
      status = AtomicStatus(statuses[tile - 1]).load(cuda::memory_order_relaxed);
    }
    before = static_cast<unsigned>(status);
    AtomicStatus(statuses[tile])
        .store(Status{1} << 32 | (before + total), cuda::memory_order_relaxed);
  }
  __syncthreads();
  for (int k = 0; k < each; ++k) {
    if (first + k < n) {
      out[first + k] = before + offset + values[k];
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
