// Two streams, and a kernel of 1,024 threads that each compress a contiguous share of the piece.
#include <algorithm>

#include "stream_pipeline.hpp"

constexpr int stream_count = 2;
constexpr int blocks = 8;
constexpr int threads = 128;

__global__ void compress_kernel(float* samples, int n) {
  const int share = (n + blocks * threads - 1) / (blocks * threads);
  const int begin = (blockIdx.x * threads + threadIdx.x) * share;
  const int end = min(begin + share, n);
  for (int i = begin; i < end; ++i) {
    samples[i] = compress(samples[i]);
  }
}

void compress_all(const float* in, float* out, std::size_t n, float* buffer, std::size_t capacity) {
  cudaStream_t streams[stream_count];
  for (cudaStream_t& stream : streams) {
    cudaStreamCreate(&stream);
  }
  const std::size_t piece = capacity / stream_count;
  int s = 0;
  for (std::size_t first = 0; first < n; first += piece) {
    float* part = buffer + s * piece;
    const int count = std::min(piece, n - first);
    cudaMemcpyAsync(part, in + first, count * sizeof(float), cudaMemcpyHostToDevice, streams[s]);
    compress_kernel<<<blocks, threads, 0, streams[s]>>>(part, count);
    cudaMemcpyAsync(out + first, part, count * sizeof(float), cudaMemcpyDeviceToHost, streams[s]);
    s = (s + 1) % stream_count;
  }
  for (cudaStream_t stream : streams) {
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }
}
