// Chooses the lanes for a row at run time, and each lane has four entries in flight at once.
#include "csr_spmv.hpp"

constexpr int threads = 128;
constexpr int batch = 4;

__global__ void spmv_kernel(int rows, const int* __restrict__ starts,
                            const int* __restrict__ columns, const float* __restrict__ values,
                            const float* __restrict__ x, float* __restrict__ y, int log_lanes) {
  const int lanes = 1 << log_lanes;
  const int thread = blockIdx.x * threads + threadIdx.x;
  const int row = thread >> log_lanes;
  const int lane = thread & (lanes - 1);

  float sum = 0;
  if (row < rows) {
    const int end = starts[row + 1];
    for (int first = starts[row] + lane; first < end; first += batch * lanes) {
      int column[batch];
      float value[batch];
#pragma unroll
      for (int j = 0; j < batch; ++j) {
        const int e = first + j * lanes;
        column[j] = e < end ? columns[e] : -1;
        value[j] = e < end ? values[e] : 0;
      }
#pragma unroll
      for (int j = 0; j < batch; ++j) {
        sum += column[j] >= 0 ? value[j] * x[column[j]] : 0;
      }
    }
  }
  for (int distance = lanes / 2; distance > 0; distance /= 2) {
    sum += __shfl_xor_sync(0xFFFFFFFF, sum, distance);
  }
  if (row < rows && lane == 0) {
    y[row] = sum;
  }
}

void multiply(SparseMatrix matrix, const float* x, float* y) {
  if (matrix.rows == 0) {
    return;
  }
  const int mean_length = matrix.entries / matrix.rows;
  int log_lanes = 1;
  while (log_lanes < 5 && (8 << log_lanes) < mean_length) {
    ++log_lanes;
  }
  const int blocks = ((matrix.rows << log_lanes) + threads - 1) / threads;
  spmv_kernel<<<blocks, threads>>>(matrix.rows, matrix.starts, matrix.columns, matrix.values, x, y,
                                   log_lanes);
}
