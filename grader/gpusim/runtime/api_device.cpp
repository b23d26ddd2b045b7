// The runtime's calls that choose a device and give its last error.
#include "gpusim/api.hpp"
#include "gpusim/runtime/device.hpp"
#include "gpusim/runtime/settings.hpp"

namespace gpusim {

bool is_in_runtime_call() {
  return Call::depth > 0;
}

}  // namespace gpusim

cudaError_t cudaPeekAtLastError() {
  const gpusim::Call guard;
  gpusim::device().refused_launch.reset();
  return gpusim::last_error;
}

cudaError_t cudaGetLastError() {
  const gpusim::Call guard;
  const cudaError_t error = cudaPeekAtLastError();
  gpusim::last_error = cudaSuccess;
  return error;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = gpusim::device().count;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* number) {
  *number = gpusim::current_device;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int number) {
  const cudaError_t error = gpusim::require_device(number);
  if (error == cudaSuccess) {
    gpusim::current_device = number;
  }
  return error;
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  const gpusim::Call guard;
  gpusim::current_settings().flags = flags;
  return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  const gpusim::Call guard;
  auto& limits = gpusim::current_settings().limits;
  if (static_cast<std::size_t>(limit) >= limits.size()) {
    return gpusim::fail(cudaErrorInvalidValue);
  }
  limits.at(limit) = value;
  return cudaSuccess;
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  const gpusim::Call guard;
  gpusim::current_settings().cache_preference = preference;
  return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* version) {
  return cudaRuntimeGetVersion(version);
}
