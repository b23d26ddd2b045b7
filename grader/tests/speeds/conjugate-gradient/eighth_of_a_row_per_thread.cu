// Each thread loops along an eighth of a row, so there are few threads and no coalescing.
#include "conjugate_gradient.hpp"

struct Vectors {
  double* x;
  double* r;
  double* p;
  double* q;
  double* sum;
};

enum class Phase { start, product, step, direction };

template <Phase phase>
__global__ void row_kernel(Plate plate, Vectors v, const double* b, double factor) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= plate.side) {
    return;
  }
  double sum = 0;
  const int begin = row * plate.side + threadIdx.x * plate.side / 8;
  const int end = row * plate.side + (threadIdx.x + 1) * plate.side / 8;
  for (int i = begin; i < end; ++i) {
    if constexpr (phase == Phase::start) {
      v.x[i] = 0;
      v.r[i] = b[i];
      v.p[i] = b[i];
      sum += b[i] * b[i];
    } else if constexpr (phase == Phase::product) {
      v.q[i] = matrix_times(plate, v.p, i);
      sum += v.p[i] * v.q[i];
    } else if constexpr (phase == Phase::step) {
      v.x[i] += factor * v.p[i];
      v.r[i] -= factor * v.q[i];
      sum += v.r[i] * v.r[i];
    } else {
      v.p[i] = v.r[i] + factor * v.p[i];
    }
  }
  if (phase != Phase::direction) {
    atomicAdd(v.sum, sum);
  }
}

template <Phase phase>
double run(Plate plate, Vectors v, const double* b, double factor) {
  cudaMemset(v.sum, 0, sizeof(double));
  row_kernel<phase><<<(plate.side + 31) / 32, dim3(8, 32)>>>(plate, v, b, factor);
  double sum;
  cudaMemcpy(&sum, v.sum, sizeof sum, cudaMemcpyDeviceToHost);
  return sum;
}

void solve(Plate plate, const double* b, double* x, double tolerance, double* scratch) {
  const int n = plate.side * plate.side;
  const Vectors v{x, scratch, scratch + n, scratch + 2 * n, scratch + 3 * n};
  double rr = run<Phase::start>(plate, v, b, 0);
  const double goal = tolerance * tolerance * rr;
  while (rr > goal) {
    const double alpha = rr / run<Phase::product>(plate, v, b, 0);
    const double next = run<Phase::step>(plate, v, b, alpha);
    run<Phase::direction>(plate, v, b, next / rr);
    rr = next;
  }
}
