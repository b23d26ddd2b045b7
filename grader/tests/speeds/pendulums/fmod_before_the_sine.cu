// Reduces the angle with fmod before each sine, although sin does its own argument reduction.
#include <cmath>

#include "pendulums.hpp"

constexpr int threads = 512;
constexpr double two_pi = 6.283185307179586;

__global__ void swing_kernel(double* angles, double* speeds, int n, int steps, double dt) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i >= n) {
    return;
  }
  double angle = angles[i];
  double speed = speeds[i];
  for (int step = 0; step < steps; ++step) {
    speed -= dt * (gravity * sin(fmod(angle, two_pi)) + damping * speed);
    angle += dt * speed;
  }
  angles[i] = angle;
  speeds[i] = speed;
}

void swing(double* angles, double* speeds, int n, int steps, double dt) {
  if (n > 0) {
    swing_kernel<<<(n + threads - 1) / threads, threads>>>(angles, speeds, n, steps, dt);
  }
}
