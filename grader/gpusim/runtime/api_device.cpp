// The runtime's calls that describe the device and its errors.
#include "gpusim/api.hpp"
#include "gpusim/runtime/device.hpp"

namespace gpusim {
namespace {

struct ErrorText {
  cudaError_t error;
  const char* name;
  const char* text;
};

#define GPUSIM_ERROR(name, text) \
  ErrorText {                    \
    name, #name, text            \
  }
constexpr std::array error_texts = {
    GPUSIM_ERROR(cudaSuccess, "no error"),
    GPUSIM_ERROR(cudaErrorInvalidValue, "invalid argument"),
    GPUSIM_ERROR(cudaErrorMemoryAllocation, "out of memory"),
    GPUSIM_ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument"),
    GPUSIM_ERROR(cudaErrorInvalidPitchValue, "invalid pitch argument"),
    GPUSIM_ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
    GPUSIM_ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
    GPUSIM_ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
    GPUSIM_ERROR(cudaErrorNotReady, "device not ready"),
    GPUSIM_ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
    GPUSIM_ERROR(cudaErrorInvalidDeviceFunction, "invalid device function"),
    GPUSIM_ERROR(cudaErrorLaunchOutOfResources, "too many resources requested for launch"),
    GPUSIM_ERROR(cudaErrorPeerAccessAlreadyEnabled, "peer access is already enabled"),
    GPUSIM_ERROR(cudaErrorPeerAccessNotEnabled, "peer access has not been enabled"),
    GPUSIM_ERROR(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
    GPUSIM_ERROR(cudaErrorNotSupported, "operation not supported"),
    GPUSIM_ERROR(cudaErrorUnknown, "unknown error"),
};
#undef GPUSIM_ERROR

const ErrorText& text_of(cudaError_t error) {
  return *std::ranges::find(error_texts.begin(), error_texts.end() - 1, error, &ErrorText::error);
}

}  // namespace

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

const char* cudaGetErrorName(cudaError_t error) {
  return gpusim::text_of(error).name;
}

const char* cudaGetErrorString(cudaError_t error) {
  return gpusim::text_of(error).text;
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

cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) {
  return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(cudaLimit /*limit*/, std::size_t /*value*/) {
  return cudaSuccess;
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) {
  return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* version) {
  return cudaRuntimeGetVersion(version);
}
