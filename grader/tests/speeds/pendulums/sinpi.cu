// Calls sinpi, whose argument reduction is cheaper than that of sin.
#include "pendulums.hpp"

constexpr double inverse_pi = 0.3183098861837907;

__global__ void swing_kernel(double* angles, double* speeds, int n, int steps, double dt) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) {
    return;
  }
  double angle = angles[i];
  double speed = speeds[i];
  for (int step = 0; step < steps; ++step) {
    speed -= dt * (gravity * sinpi(angle * inverse_pi) + damping * speed);
    angle += dt * speed;
  }
  angles[i] = angle;
  speeds[i] = speed;
}

void swing(double* angles, double* speeds, int n, int steps, double dt) {
  if (n == 0) {
    return;
  }
  swing_kernel<<<(n + 63) / 64, 64>>>(angles, speeds, n, steps, dt);
}
