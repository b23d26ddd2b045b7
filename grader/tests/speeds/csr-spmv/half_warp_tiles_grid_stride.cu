// Tiles of 16 lanes loop over the rows, in a grid from the occupancy API.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <algorithm>

#include "csr_spmv.hpp"

namespace cg = cooperative_groups;

__global__ void multiply_kernel(SparseMatrix matrix, const float* x, float* y) {
  const auto group = cg::tiled_partition<16>(cg::this_thread_block());
  for (int row = blockIdx.x * blockDim.y + threadIdx.y; row < matrix.rows;
       row += gridDim.x * blockDim.y) {
    float sum = 0;
    for (int e = matrix.starts[row] + threadIdx.x; e < matrix.starts[row + 1]; e += 16) {
      sum += matrix.values[e] * x[matrix.columns[e]];
    }
    sum = cg::reduce(group, sum, cg::plus<float>());
    if (threadIdx.x == 0) {
      y[row] = sum;
    }
  }
}

void multiply(SparseMatrix matrix, const float* x, float* y) {
  if (matrix.rows == 0) {
    return;
  }
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  int blocks_per_sm = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, multiply_kernel, 256, 0);
  multiply_kernel<<<std::min(sms * blocks_per_sm, matrix.rows / 16 + 1), dim3(16, 16)>>>(matrix, x,
                                                                                         y);
}
