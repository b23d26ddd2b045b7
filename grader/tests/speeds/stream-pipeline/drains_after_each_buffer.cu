// Four streams process one full buffer, and the host waits for the device before the next one.
#include <algorithm>
#include <vector>

#include "stream_pipeline.hpp"

__global__ void kernel(float* samples, std::size_t n) {
  std::size_t i = (std::size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    samples[i] = compress(samples[i]);
  }
}

void compress_all(const float* in, float* out, std::size_t n, float* buffer, std::size_t capacity) {
  std::vector<cudaStream_t> s(4);
  for (int j = 0; j < 4; j++) {
    cudaStreamCreate(&s[j]);
  }
  std::size_t done = 0;
  while (done < n) {
    for (int j = 0; j < 4 && done < n; j++) {
      std::size_t count = std::min(capacity / 4, n - done);
      float* part = buffer + j * (capacity / 4);
      cudaMemcpyAsync(part, in + done, count * sizeof(float), cudaMemcpyHostToDevice, s[j]);
      kernel<<<(count + 127) / 128, 128, 0, s[j]>>>(part, count);
      cudaMemcpyAsync(out + done, part, count * sizeof(float), cudaMemcpyDeviceToHost, s[j]);
      done += count;
    }
    cudaDeviceSynchronize();
  }
  for (int j = 0; j < 4; j++) {
    cudaStreamDestroy(s[j]);
  }
}
