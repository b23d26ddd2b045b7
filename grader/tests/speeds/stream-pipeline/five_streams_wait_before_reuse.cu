// Five streams each own a fifth of the buffer, and the host waits for a stream before it reuses it.
#include <algorithm>
#include <vector>

#include "stream_pipeline.hpp"

__global__ void compress_kernel(float* data, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    data[i] = compress(data[i]);
  }
}

void compress_all(const float* in, float* out, std::size_t n, float* buffer, std::size_t capacity) {
  std::vector<cudaStream_t> streams(5);
  for (auto& stream : streams) {
    cudaStreamCreate(&stream);
  }
  const std::size_t piece = capacity / 5;
  for (std::size_t k = 0; k * piece < n; ++k) {
    const std::size_t count = std::min(piece, n - k * piece);
    float* slot = buffer + k % 5 * piece;
    cudaStream_t stream = streams[k % 5];
    cudaStreamSynchronize(stream);
    cudaMemcpyAsync(slot, in + k * piece, count * sizeof(float), cudaMemcpyHostToDevice, stream);
    compress_kernel<<<count / 2048 + 1, 512, 0, stream>>>(slot, count);
    cudaMemcpyAsync(out + k * piece, slot, count * sizeof(float), cudaMemcpyDeviceToHost, stream);
  }
  for (auto stream : streams) {
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }
}
