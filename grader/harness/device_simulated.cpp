// The device when it is the simulator, which checks every access itself.
#include "forkjoin/device.hpp"
#include "gpusim/api.hpp"
#include "gpusim/observer.hpp"
#include "harness/channel.hpp"
#include "harness/simulated_device.hpp"

namespace forkjoin::device {

void* allocate(std::size_t bytes, std::size_t offset) {
  void* memory = gpusim::allocate_at_offset(bytes, offset);
  if (memory == nullptr) {
    harness::die("resource-limit", "the simulated GPU's memory is used up",
                 "Free what you allocate.");
  }
  return memory;
}

void release(void* memory, std::size_t /*bytes*/, std::size_t /*offset*/) {
  finish();
  cudaFree(memory);
}

void upload(void* to, const void* from, std::size_t bytes) {
  cudaMemcpy(to, from, harness::leaves_arrays_empty ? 0 : bytes, cudaMemcpyHostToDevice);
  finish();
}

void download(void* to, const void* from, std::size_t bytes) {
  gpusim::report_unchecked_launch();
  cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost);
}

void* allocate_pinned(const void* contents, std::size_t bytes) {
  void* memory = nullptr;
  cudaMallocHost(&memory, bytes);
  cudaMemcpy(memory, contents, harness::leaves_arrays_empty ? 0 : bytes, cudaMemcpyHostToHost);
  finish();
  return memory;
}

void release_pinned(void* memory) {
  finish();
  cudaFreeHost(memory);
}

// The simulator sees no plain read by a test. It does see a copy, in a stream that waits for none.
void read_pinned(void* to, const void* from, std::size_t bytes) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToHost, stream);
  cudaStreamDestroy(stream);
}

void finish() {
  gpusim::report_unchecked_launch();
  // A GPU's tests stop at such an error too.
  if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) {
    harness::die("crash", std::string("CUDA reports: ") + cudaGetErrorString(error));
  }
  cudaDeviceSynchronize();
}

void empty_caches() {}

void report_leaks() {
  gpusim::report_leaks();
}

bool is_gpu() {
  return harness::has_sizes_of_a_gpu;
}

}  // namespace forkjoin::device
