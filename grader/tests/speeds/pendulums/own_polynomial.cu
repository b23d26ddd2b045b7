// Reduces the angle with two FMAs and evaluates one polynomial, with no table and no conversion.
#include "pendulums.hpp"

__device__ double sine(double angle) {
  if (fabs(angle) > 1e6) {
    return sin(angle);
  }
  // Adding 1.5 * 2^52 rounds to a whole number, which ends up in the low bits.
  const double shifted = fma(angle, 0.3183098861837907, 6755399441055744.0);
  const double turns = shifted - 6755399441055744.0;
  const double x = fma(-turns, 1.2246467991473532e-16, fma(-turns, 3.141592653589793, angle));
  const double square = x * x;
  double sum = -1 / 121645100408832000.0;
  sum = fma(sum, square, 1 / 355687428096000.0);
  sum = fma(sum, square, -1 / 1307674368000.0);
  sum = fma(sum, square, 1 / 6227020800.0);
  sum = fma(sum, square, -1 / 39916800.0);
  sum = fma(sum, square, 1 / 362880.0);
  sum = fma(sum, square, -1 / 5040.0);
  sum = fma(sum, square, 1 / 120.0);
  sum = fma(sum, square, -1 / 6.0);
  const double result = fma(sum * square, x, x);
  return __double2loint(shifted) & 1 ? -result : result;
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
