// Has a sine of its own: a Taylor series with a division for each term, until it converges.
#include "pendulums.hpp"

__device__ double sine(double angle) {
  const double x = remainder(angle, 6.283185307179586);
  double term = x;
  double sum = x;
  for (int k = 2; fabs(term) > 1e-17; k += 2) {
    term *= -x * x / (k * (k + 1));
    sum += term;
  }
  return sum;
}

__global__ void swing_kernel(double* angles, double* speeds, int n, int steps, double dt) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) {
    return;
  }
  double angle = angles[i];
  double speed = speeds[i];
  for (int step = 0; step < steps; ++step) {
    speed -= dt * (gravity * sine(angle) + damping * speed);
    angle += dt * speed;
  }
  angles[i] = angle;
  speeds[i] = speed;
}

void swing(double* angles, double* speeds, int n, int steps, double dt) {
  if (n == 0) {
    return;
  }
  swing_kernel<<<(n + 127) / 128, 128>>>(angles, speeds, n, steps, dt);
}
