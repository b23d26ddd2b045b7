// Three streams, but the kernel has only four warps, so it takes longer than the copies.
#include <algorithm>
#include <vector>

#include "stream_pipeline.hpp"

namespace {

__global__ void quieten(float* samples, unsigned count) {
  for (unsigned i = blockIdx.x * 32 + threadIdx.x; i < count; i += gridDim.x * 32) {
    samples[i] = compress(samples[i]);
  }
}

struct Queue {
  cudaStream_t stream;

  Queue() { cudaStreamCreate(&stream); }

  ~Queue() {
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }
};

}  // namespace

void compress_all(const float* in, float* out, std::size_t n, float* buffer, std::size_t capacity) {
  std::vector<Queue> queues(3);
  const std::size_t third = capacity / 3;
  int turn = 0;
  for (std::size_t first = 0; first < n; first += third) {
    const std::size_t count = std::min(third, n - first);
    float* part = buffer + turn * third;
    cudaStream_t stream = queues[turn].stream;
    cudaMemcpyAsync(part, in + first, count * sizeof(float), cudaMemcpyHostToDevice, stream);
    quieten<<<4, 32, 0, stream>>>(part, count);
    cudaMemcpyAsync(out + first, part, count * sizeof(float), cudaMemcpyDeviceToHost, stream);
    turn = (turn + 1) % 3;
  }
}
