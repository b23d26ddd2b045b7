// Counts the launches of Thrust on a GPU. backends/gpu/models.cpp redirects the calls here.
#include "harness/parallel_calls.hpp"

#include <cuda_runtime_api.h>

namespace {

void count_launch(dim3 grid, dim3 block) {
  constexpr unsigned warp_size = 32;
  ++forkjoin::harness::parallel_calls;
  if (grid.x > 1 || grid.y > 1 || grid.z > 1 || block.x * block.y * block.z > warp_size) {
    ++forkjoin::harness::launches_of_many_warps;
  }
}

}  // namespace

extern "C" {

unsigned __real___cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes,
                                            cudaStream_t stream);
cudaError_t __real_cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                       void** arguments);

// What nvcc makes of <<<...>>>.
unsigned __wrap___cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes,
                                            cudaStream_t stream) {
  count_launch(grid, block);
  return __real___cudaPushCallConfiguration(grid, block, shared_bytes, stream);
}

cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                       void** arguments) {
  count_launch(config->gridDim, config->blockDim);
  return __real_cudaLaunchKernelExC(config, kernel, arguments);
}

}  // extern "C"
