// Loads float4s in a grid sized from the SM count, and reduces with cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cstdint>

#include "warp_reduce.hpp"

namespace cg = cooperative_groups;

__global__ void sum_kernel(const float* __restrict__ values, std::size_t n, float* total) {
  const std::size_t gap = -reinterpret_cast<std::uintptr_t>(values) % 16 / 4;
  const std::size_t head = gap < n ? gap : n;
  const std::size_t fours = (n - head) / 4;
  float sum = 0;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < fours; i += stride) {
    const float4 four = reinterpret_cast<const float4*>(values + head)[i];
    sum += (four.x + four.y) + (four.z + four.w);
  }
  if (blockIdx.x == 0 && threadIdx.x < n - 4 * fours) {
    sum += values[threadIdx.x < head ? threadIdx.x : threadIdx.x + 4 * fours];
  }
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  sum = cg::reduce(warp, sum, cg::plus<float>());
  if (warp.thread_rank() == 0) {
    atomicAdd(total, sum);
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  cudaMemsetAsync(total, 0, sizeof(float));
  if (n == 0) {
    return;
  }
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  sum_kernel<<<4 * sms, 512>>>(values, n, total);
}
