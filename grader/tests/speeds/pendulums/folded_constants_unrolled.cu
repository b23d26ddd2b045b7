// Folds dt into the constants, and unrolls the loop four times, in blocks of 64 threads.
#include <cmath>

#include "pendulums.hpp"

constexpr int threads = 64;

__global__ void swing_kernel(double* angles, double* speeds, int n, int steps, double dt) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i >= n) {
    return;
  }
  const double pull = -dt * gravity;
  const double decay = 1 - dt * damping;
  double angle = angles[i];
  double speed = speeds[i];
#pragma unroll 4
  for (int step = 0; step < steps; ++step) {
    speed = fma(pull, sin(angle), decay * speed);
    angle = fma(dt, speed, angle);
  }
  angles[i] = angle;
  speeds[i] = speed;
}

void swing(double* angles, double* speeds, int n, int steps, double dt) {
  if (n > 0) {
    swing_kernel<<<(n + threads - 1) / threads, threads>>>(angles, speeds, n, steps, dt);
  }
}
