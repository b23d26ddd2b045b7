// Blocks of 1,024 threads, which are too few to give every SM one.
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
  swing_kernel<<<(n + 1023) / 1024, 1024>>>(angles, speeds, n, steps, dt);
}
