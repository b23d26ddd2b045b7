// The sine is computed from the tangent of half the angle, which costs a division in every step.
#include <cmath>

#include "pendulums.hpp"

__global__ void swing_kernel(double* angles, double* speeds, int n, int steps, double dt) {
  int id = threadIdx.x + blockIdx.x * blockDim.x;
  if (id < n) {
    double theta = angles[id];
    double omega = speeds[id];
    while (steps-- > 0) {
      double t = tan(theta / 2);
      double sine = 2 * t / (1 + t * t);
      omega -= dt * (gravity * sine + damping * omega);
      theta += dt * omega;
    }
    angles[id] = theta;
    speeds[id] = omega;
  }
}

void swing(double* angles, double* speeds, int n, int steps, double dt) {
  swing_kernel<<<n / 256 + 1, 256>>>(angles, speeds, n, steps, dt);
}
