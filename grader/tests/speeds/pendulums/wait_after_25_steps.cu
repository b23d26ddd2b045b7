// Launches 25 steps at a time, and waits for the GPU after each launch.
#include <algorithm>

#include "pendulums.hpp"

__global__ void swing_kernel(double* angles, double* speeds, int n, int steps, double dt) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) {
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
  if (n == 0) {
    return;
  }
  for (int done = 0; done < steps; done += 25) {
    swing_kernel<<<(n + 255) / 256, 256>>>(angles, speeds, n, std::min(25, steps - done), dt);
    cudaDeviceSynchronize();
  }
}
