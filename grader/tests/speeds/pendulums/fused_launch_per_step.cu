// Fuses the two kernels of a step, but still launches once for each step.
#include <cmath>

#include "pendulums.hpp"

constexpr int threads = 256;

__global__ void step_kernel(double* angles, double* speeds, int n, double dt) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i < n) {
    const double angle = angles[i];
    const double speed = speeds[i] - dt * (gravity * sin(angle) + damping * speeds[i]);
    speeds[i] = speed;
    angles[i] = angle + dt * speed;
  }
}

void swing(double* angles, double* speeds, int n, int steps, double dt) {
  if (n == 0) {
    return;
  }
  for (int step = 0; step < steps; ++step) {
    step_kernel<<<(n + threads - 1) / threads, threads>>>(angles, speeds, n, dt);
  }
}
