// Each thread steps eight pendulums together, so there are few threads.
#include "pendulums.hpp"

constexpr int each = 8;

__global__ void swing_kernel(double* angles, double* speeds, int n, int steps, double dt) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * each;
  const int count = min(each, n - first);
  double angle[each];
  double speed[each];
  for (int k = 0; k < count; ++k) {
    angle[k] = angles[first + k];
    speed[k] = speeds[first + k];
  }
  for (int step = 0; step < steps; ++step) {
    for (int k = 0; k < count; ++k) {
      speed[k] -= dt * (gravity * sin(angle[k]) + damping * speed[k]);
      angle[k] += dt * speed[k];
    }
  }
  for (int k = 0; k < count; ++k) {
    angles[first + k] = angle[k];
    speeds[first + k] = speed[k];
  }
}

void swing(double* angles, double* speeds, int n, int steps, double dt) {
  if (n == 0) {
    return;
  }
  swing_kernel<<<(n + 128 * each - 1) / (128 * each), 128>>>(angles, speeds, n, steps, dt);
}
