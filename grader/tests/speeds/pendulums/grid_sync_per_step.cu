// A cooperative launch with a barrier for the whole grid after each step.
#include <cooperative_groups.h>

#include <algorithm>

#include "pendulums.hpp"

namespace cg = cooperative_groups;

__global__ void swing_kernel(double* angles, double* speeds, int n, int steps, double dt) {
  const cg::grid_group grid = cg::this_grid();
  for (int step = 0; step < steps; ++step) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
      speeds[i] -= dt * (gravity * sin(angles[i]) + damping * speeds[i]);
      angles[i] += dt * speeds[i];
    }
    grid.sync();
  }
}

void swing(double* angles, double* speeds, int n, int steps, double dt) {
  if (n == 0) {
    return;
  }
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  int blocks_per_sm = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, swing_kernel, 256, 0);
  const int blocks = std::min((n + 255) / 256, sms * blocks_per_sm);
  void* arguments[] = {&angles, &speeds, &n, &steps, &dt};
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(swing_kernel), blocks, 256, arguments);
}
