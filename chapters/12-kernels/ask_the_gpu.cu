// Prints the properties of the GPU that limit a launch.
#include "gpu.hpp"

int main() {
  const cudaDeviceProp gpu = gpu_properties();
  print_gpu();
  std::printf("compute capability            %d.%d\n", gpu.major, gpu.minor);
  std::printf("SMs                           %d\n", gpu.multiProcessorCount);
  std::printf("  threads on each, at most    %d\n", gpu.maxThreadsPerMultiProcessor);
  std::printf("  registers on each           %d\n", gpu.regsPerMultiprocessor);
  std::printf("  shared memory on each       %zu KiB\n", gpu.sharedMemPerMultiprocessor >> 10);
  std::printf("threads in a warp             %d\n", gpu.warpSize);
  std::printf("threads in a block, at most   %d\n", gpu.maxThreadsPerBlock);
  std::printf("blocks in a grid, at most     %d x %d x %d\n", gpu.maxGridSize[0],
              gpu.maxGridSize[1], gpu.maxGridSize[2]);
  std::printf("L2 cache                      %d MiB\n", gpu.l2CacheSize >> 20);
  std::printf("global memory                 %zu MiB\n", gpu.totalGlobalMem >> 20);
}
