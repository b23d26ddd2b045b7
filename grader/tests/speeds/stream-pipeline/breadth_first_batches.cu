// Queues eight uploads, eight kernels and eight downloads, and waits after each full buffer.
#include <algorithm>

#include "stream_pipeline.hpp"

constexpr int stream_count = 8;
constexpr int threads = 256;

__global__ void compress_kernel(float* samples, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    samples[i] = compress(samples[i]);
  }
}

void compress_all(const float* in, float* out, std::size_t n, float* buffer, std::size_t capacity) {
  cudaStream_t streams[stream_count];
  for (cudaStream_t& stream : streams) {
    cudaStreamCreate(&stream);
  }
  const std::size_t piece = capacity / stream_count;
  for (std::size_t first = 0; first < n; first += piece * stream_count) {
    int counts[stream_count];
    int used = 0;
    for (; used < stream_count && first + used * piece < n; ++used) {
      counts[used] = std::min(piece, n - first - used * piece);
    }
    for (int s = 0; s < used; ++s) {
      cudaMemcpyAsync(buffer + s * piece, in + first + s * piece, counts[s] * sizeof(float),
                      cudaMemcpyHostToDevice, streams[s]);
    }
    for (int s = 0; s < used; ++s) {
      const int blocks = (counts[s] + threads - 1) / threads;
      compress_kernel<<<blocks, threads, 0, streams[s]>>>(buffer + s * piece, counts[s]);
    }
    for (int s = 0; s < used; ++s) {
      cudaMemcpyAsync(out + first + s * piece, buffer + s * piece, counts[s] * sizeof(float),
                      cudaMemcpyDeviceToHost, streams[s]);
    }
    cudaDeviceSynchronize();
  }
  for (cudaStream_t stream : streams) {
    cudaStreamDestroy(stream);
  }
}
