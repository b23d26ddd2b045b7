// Six streams, with pieces that start small and double, so that the first download starts early.
#include <algorithm>

#include "stream_pipeline.hpp"

constexpr int stream_count = 6;
constexpr int threads = 512;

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
  const std::size_t part_size = capacity / stream_count;
  std::size_t piece = std::min<std::size_t>(part_size, 1 << 16);
  std::size_t first = 0;
  for (int s = 0; first < n; s = (s + 1) % stream_count) {
    float* part = buffer + s * part_size;
    const int count = std::min(piece, n - first);
    cudaMemcpyAsync(part, in + first, count * sizeof(float), cudaMemcpyHostToDevice, streams[s]);
    compress_kernel<<<(count + threads - 1) / threads, threads, 0, streams[s]>>>(part, count);
    cudaMemcpyAsync(out + first, part, count * sizeof(float), cudaMemcpyDeviceToHost, streams[s]);
    first += count;
    piece = std::min(2 * piece, part_size);
  }
  for (cudaStream_t stream : streams) {
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }
}
