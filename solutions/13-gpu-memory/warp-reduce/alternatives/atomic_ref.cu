// Cooperative groups for the warp's sum, and libcu++ for the atomic addition.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <algorithm>
#include <cuda/atomic>

#include "warp_reduce.hpp"

namespace cg = cooperative_groups;

__global__ void sum_kernel(const float* values, std::size_t n, float* total) {
  const cg::grid_group grid = cg::this_grid();
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  float sum = 0;
  for (std::size_t i = grid.thread_rank(); i < n; i += grid.num_threads()) {
    sum += values[i];
  }
  sum = cg::reduce(warp, sum, cg::plus<float>());
  if (warp.thread_rank() == 0) {
    cuda::atomic_ref<float, cuda::thread_scope_device>(*total).fetch_add(
        sum, cuda::memory_order_relaxed);
  }
}

void sum_on_gpu(const float* values, std::size_t n, float* total) {
  cudaMemsetAsync(total, 0, sizeof(float));
  if (n > 0) {
    sum_kernel<<<std::min<std::size_t>((n + 255) / 256, 1024), 256>>>(values, n, total);
  }
}
