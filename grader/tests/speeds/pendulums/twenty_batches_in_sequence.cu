// The pendulums are cut into 20 batches, and each launch is too small to fill the GPU.
#include <algorithm>
#include <cmath>

#include "pendulums.hpp"

__global__ void batch_kernel(double* angles, double* speeds, int count, int steps, double dt) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) {
    return;
  }
  double angle = angles[i];
  double speed = speeds[i];
  for (int step = 0; step < steps; ++step) {
    speed -= dt * (gravity * sin(angle) + damping * speed);
    angle += dt * speed;
  }
  angles[i] = angle;
  speeds[i] = speed;
}

void swing(double* angles, double* speeds, int n, int steps, double dt) {
  const int batch = std::max(1024, (n + 19) / 20);
  for (int first = 0; first < n; first += batch) {
    const int count = std::min(batch, n - first);
    batch_kernel<<<(count + 511) / 512, 512>>>(angles + first, speeds + first, count, steps, dt);
    cudaDeviceSynchronize();
  }
}
