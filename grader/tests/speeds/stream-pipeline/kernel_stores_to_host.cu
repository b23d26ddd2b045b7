// Uploads in two streams, and the kernel stores its results straight to the pinned memory.
#include <algorithm>

#include "stream_pipeline.hpp"

constexpr int parts = 2;

__global__ void compress_kernel(const float* part, float* out, std::size_t n) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    out[i] = compress(part[i]);
  }
}

void compress_all(const float* in, float* out, std::size_t n, float* buffer, std::size_t capacity) {
  cudaStream_t streams[parts];
  for (cudaStream_t& stream : streams) {
    cudaStreamCreate(&stream);
  }
  const std::size_t piece = capacity / parts;
  for (std::size_t first = 0; first < n; first += piece) {
    const std::size_t turn = first / piece % parts;
    const std::size_t count = std::min(piece, n - first);
    float* part = buffer + turn * piece;
    cudaMemcpyAsync(part, in + first, count * sizeof(float), cudaMemcpyHostToDevice, streams[turn]);
    compress_kernel<<<(count + 1023) / 1024, 256, 0, streams[turn]>>>(part, out + first, count);
  }
  for (cudaStream_t stream : streams) {
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }
}
