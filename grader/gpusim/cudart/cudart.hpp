// The part of the CUDA runtime that needs NVIDIA's own types. The grader compiles this folder with
// the headers of the nvcc that it uses, and with GPUSIM_NVIDIA_HEADERS defined.
#pragma once

#include <cuda_runtime_api.h>

#include <span>

#include "gpusim/ptx/launch.hpp"
#include "gpusim/runtime/device.hpp"
#include "gpusim/runtime/tasks.hpp"

namespace gpusim {

// On the current device, by the address of its stub on the host. Null if it is not a kernel.
ptx::Function* kernel_named(const void* stub);

// The parameters of a kernel's task. They point to the call's own copy of the arguments.
struct KernelNode {
  ptx::KernelCall call;
  std::vector<void*> arguments;
  cudaKernelNodeParams parameters{};
};

// Nothing if the function is not a kernel.
std::optional<Task> kernel_task(const cudaKernelNodeParams& parameters, bool is_cooperative);

// Stores a result, unless the program has passed null for it.
template <typename T, typename Value>
cudaError_t give(T* result, const Value& value) {
  if (result != nullptr) {
    *result = static_cast<T>(value);
  }
  return cudaSuccess;
}

// These call `action` if the stream or the device exists.
template <typename Action>
cudaError_t with_stream(cudaStream_t handle, Action action) {
  const Call guard;
  cudaStream_t stream = device().streams.resolve(handle);
  return stream != nullptr ? action(*stream) : fail(cudaErrorInvalidResourceHandle);
}

template <typename Action>
cudaError_t with_device(int number, Action action) {
  const Call guard;
  return require_device(number) == cudaSuccess ? action() : cudaErrorInvalidDevice;
}

}  // namespace gpusim
