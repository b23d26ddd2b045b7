// Rows get 2 lanes or 16, by their mean length, and each lane keeps two accumulators.
#include "csr_spmv.hpp"

template <int Lanes>
__global__ void spmv(SparseMatrix m, const float* __restrict__ x, float* __restrict__ y) {
  const int row = blockIdx.x * (128 / Lanes) + threadIdx.x / Lanes;
  const int lane = threadIdx.x % Lanes;
  float even = 0;
  float odd = 0;
  if (row < m.rows) {
    const int end = m.starts[row + 1];
    int e = m.starts[row] + lane;
    for (; e + Lanes < end; e += 2 * Lanes) {
      even += m.values[e] * x[m.columns[e]];
      odd += m.values[e + Lanes] * x[m.columns[e + Lanes]];
    }
    if (e < end) {
      even += m.values[e] * x[m.columns[e]];
    }
  }
  float sum = even + odd;
  for (int d = Lanes / 2; d > 0; d /= 2) {
    sum += __shfl_xor_sync(0xFFFFFFFF, sum, d);
  }
  if (lane == 0 && row < m.rows) {
    y[row] = sum;
  }
}

void multiply(SparseMatrix matrix, const float* x, float* y) {
  if (matrix.rows == 0) {
    return;
  }
  if (matrix.entries / matrix.rows < 24) {
    spmv<2><<<(matrix.rows + 63) / 64, 128>>>(matrix, x, y);
  } else {
    spmv<16><<<(matrix.rows + 7) / 8, 128>>>(matrix, x, y);
  }
}
