// Asynchronous copies of 512 KB, all in one stream, with a wait after each piece.
#include <algorithm>

#include "stream_pipeline.hpp"

constexpr std::size_t largest_piece = 1 << 17;
constexpr int threads = 256;

__global__ void compress_kernel(float* samples, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    samples[i] = compress(samples[i]);
  }
}

void compress_all(const float* in, float* out, std::size_t n, float* buffer, std::size_t capacity) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  const std::size_t piece = std::min(capacity, largest_piece);
  for (std::size_t first = 0; first < n; first += piece) {
    const int count = std::min(piece, n - first);
    cudaMemcpyAsync(buffer, in + first, count * sizeof(float), cudaMemcpyHostToDevice, stream);
    compress_kernel<<<(count + threads - 1) / threads, threads, 0, stream>>>(buffer, count);
    cudaMemcpyAsync(out + first, buffer, count * sizeof(float), cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
  }
  cudaStreamDestroy(stream);
}
