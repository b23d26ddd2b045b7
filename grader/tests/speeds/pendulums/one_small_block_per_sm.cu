// A grid-stride loop with 64 threads on each SM, so the latency of each step shows.
#include "pendulums.hpp"

__global__ void swing_kernel(double* angles, double* speeds, int n, int steps, double dt) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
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
  if (n == 0) {
    return;
  }
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  swing_kernel<<<sms, 64>>>(angles, speeds, n, steps, dt);
}
