// Every step loads the state from global memory and stores it there, over 40 launches.
#include <algorithm>
#include <cmath>

#include "pendulums.hpp"

__global__ void swing_kernel(double* angles, double* speeds, int n, int steps, double dt) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) {
    return;
  }
  for (int step = 0; step < steps; ++step) {
    speeds[i] -= dt * (gravity * sin(angles[i]) + damping * speeds[i]);
    angles[i] += dt * speeds[i];
  }
}

void swing(double* angles, double* speeds, int n, int steps, double dt) {
  if (n == 0) {
    return;
  }
  for (int done = 0; done < steps; done += 25) {
    swing_kernel<<<(n + 127) / 128, 128>>>(angles, speeds, n, std::min(25, steps - done), dt);
  }
}
