// Makes no copies: the kernel reads and writes the pinned memory across PCIe.
#include "stream_pipeline.hpp"

__global__ void compress_kernel(const float* in, float* out, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = compress(in[i]);
  }
}

void compress_all(const float* in, float* out, std::size_t n, float*, std::size_t) {
  if (n > 0) {
    compress_kernel<<<(n + 255) / 256, 256>>>(in, out, n);
    cudaDeviceSynchronize();
  }
}
