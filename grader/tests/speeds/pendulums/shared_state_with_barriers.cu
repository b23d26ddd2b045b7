// Keeps the state in shared memory, with two needless barriers in each step.
#include "pendulums.hpp"

constexpr int threads = 256;

__global__ void swing_kernel(double* angles, double* speeds, int n, int steps, double dt) {
  __shared__ double state[threads][2];
  const int t = threadIdx.x;
  const int i = blockIdx.x * threads + t;
  state[t][0] = i < n ? angles[i] : 0;
  state[t][1] = i < n ? speeds[i] : 0;
  for (int step = 0; step < steps; ++step) {
    state[t][1] -= dt * (gravity * sin(state[t][0]) + damping * state[t][1]);
    __syncthreads();
    state[t][0] += dt * state[t][1];
    __syncthreads();
  }
  if (i < n) {
    angles[i] = state[t][0];
    speeds[i] = state[t][1];
  }
}

void swing(double* angles, double* speeds, int n, int steps, double dt) {
  if (n == 0) {
    return;
  }
  swing_kernel<<<(n + threads - 1) / threads, threads>>>(angles, speeds, n, steps, dt);
}
