// The copies use four streams, but the launch names none, so each kernel waits for all of them.
#include <algorithm>

#include "stream_pipeline.hpp"

constexpr int stream_count = 4;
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
  for (std::size_t k = 0; k * piece < n; ++k) {
    const std::size_t first = k * piece;
    cudaStream_t stream = streams[k % stream_count];
    float* part = buffer + k % stream_count * piece;
    const int count = std::min(piece, n - first);
    cudaMemcpyAsync(part, in + first, count * sizeof(float), cudaMemcpyHostToDevice, stream);
    compress_kernel<<<(count + threads - 1) / threads, threads>>>(part, count);
    cudaMemcpyAsync(out + first, part, count * sizeof(float), cudaMemcpyDeviceToHost, stream);
  }
  for (cudaStream_t stream : streams) {
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }
}
