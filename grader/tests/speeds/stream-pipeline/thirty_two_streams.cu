// Cuts the buffer into 32 parts, with a stream for each.
#include <algorithm>

#include "stream_pipeline.hpp"

constexpr int parts = 32;

__global__ void compress_kernel(float* samples, std::size_t n) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    samples[i] = compress(samples[i]);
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
    compress_kernel<<<(count + 255) / 256, 256, 0, streams[turn]>>>(part, count);
    cudaMemcpyAsync(out + first, part, count * sizeof(float), cudaMemcpyDeviceToHost,
                    streams[turn]);
  }
  for (cudaStream_t stream : streams) {
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }
}
