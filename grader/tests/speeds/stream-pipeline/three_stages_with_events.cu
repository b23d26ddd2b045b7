// A stream each for uploads, kernels and downloads, ordered by events.
#include <algorithm>

#include "stream_pipeline.hpp"

constexpr int parts = 3;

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
  cudaEvent_t uploaded;
  cudaEvent_t computed;
  cudaEvent_t downloaded[parts];
  cudaEventCreateWithFlags(&uploaded, cudaEventDisableTiming);
  cudaEventCreateWithFlags(&computed, cudaEventDisableTiming);
  for (cudaEvent_t& event : downloaded) {
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  }
  const std::size_t piece = capacity / parts;
  for (std::size_t first = 0; first < n; first += piece) {
    const std::size_t turn = first / piece % parts;
    const std::size_t count = std::min(piece, n - first);
    float* part = buffer + turn * piece;
    if (first >= parts * piece) {
      cudaStreamWaitEvent(streams[0], downloaded[turn], 0);
    }
    cudaMemcpyAsync(part, in + first, count * sizeof(float), cudaMemcpyHostToDevice, streams[0]);
    cudaEventRecord(uploaded, streams[0]);
    cudaStreamWaitEvent(streams[1], uploaded, 0);
    compress_kernel<<<(count + 255) / 256, 256, 0, streams[1]>>>(part, count);
    cudaEventRecord(computed, streams[1]);
    cudaStreamWaitEvent(streams[2], computed, 0);
    cudaMemcpyAsync(out + first, part, count * sizeof(float), cudaMemcpyDeviceToHost, streams[2]);
    cudaEventRecord(downloaded[turn], streams[2]);
  }
  for (cudaStream_t stream : streams) {
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }
  cudaEventDestroy(uploaded);
  cudaEventDestroy(computed);
  for (cudaEvent_t event : downloaded) {
    cudaEventDestroy(event);
  }
}
