// A grid-stride loop in 64 blocks of 256 threads, which leaves half of the SMs idle.
#include <cmath>

#include "pendulums.hpp"

constexpr int threads = 256;

__global__ void swing_kernel(double* angles, double* speeds, int n, int steps, double dt) {
  for (int i = blockIdx.x * threads + threadIdx.x; i < n; i += gridDim.x * threads) {
    double angle = angles[i];
    double speed = speeds[i];
    for (int step = 0; step < steps; ++step) {
      speed -= dt * (gravity * sin(angle) + damping * speed);
      angle += dt * speed;
    }
    angles[i] = angle;
    speeds[i] = speed;
  }
}

void swing(double* angles, double* speeds, int n, int steps, double dt) {
  if (n > 0) {
    swing_kernel<<<64, threads>>>(angles, speeds, n, steps, dt);
  }
}
