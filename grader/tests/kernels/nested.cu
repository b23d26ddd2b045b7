// Kernels that launch kernels. It needs separate compilation.
#include "device_support.hpp"

__global__ void increment(int* cells) {
  ++cells[threadIdx.x];
}

__global__ void halve(int* cells, int count) {
  cells[threadIdx.x] *= 2;
  __syncthreads();
  if (threadIdx.x == 0 && count > 1) {
    cudaStream_t stream = nullptr;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    halve<<<1, count / 2, 0, stream>>>(cells, count / 2);
    DEVICE_EXPECT(cudaGetLastError() == cudaSuccess);
    cudaStreamDestroy(stream);
  }
}

__global__ void parent(int* cells) {
  increment<<<1, 16, 0, cudaStreamTailLaunch>>>(cells);
  halve<<<1, 16>>>(cells, 16);
}

int main() {
  const Managed<int> cells(16, [](int) { return 1; });
  parent<<<1, 1>>>(cells);
  finish();
  EXPECT(cells[0] == 33 && cells[1] == 17 && cells[7] == 5 && cells[15] == 3);
  return exit_code();
}
