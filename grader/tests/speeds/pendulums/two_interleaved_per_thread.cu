// Each thread advances two pendulums in one loop, so their dependency chains can overlap.
#include <cmath>

#include "pendulums.hpp"

struct Pendulum {
  double angle;
  double speed;

  __device__ void step(double dt) {
    speed -= dt * (gravity * sin(angle) + damping * speed);
    angle += dt * speed;
  }
};

__global__ void pair_kernel(double* angles, double* speeds, int n, int steps, double dt) {
  const int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= n) {
    return;
  }
  const bool has_second = i + 1 < n;
  Pendulum a{angles[i], speeds[i]};
  Pendulum b = has_second ? Pendulum{angles[i + 1], speeds[i + 1]} : a;
  for (int s = 0; s < steps; ++s) {
    a.step(dt);
    b.step(dt);
  }
  angles[i] = a.angle;
  speeds[i] = a.speed;
  if (has_second) {
    angles[i + 1] = b.angle;
    speeds[i + 1] = b.speed;
  }
}

void swing(double* angles, double* speeds, int n, int steps, double dt) {
  if (n > 0) {
    pair_kernel<<<(n + 127) / 128, 64>>>(angles, speeds, n, steps, dt);
  }
}
