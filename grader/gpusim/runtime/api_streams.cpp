// The runtime's calls for streams and events.
#include "gpusim/api.hpp"
#include "gpusim/runtime/device.hpp"

namespace gpusim {
namespace {

// Calls `action` on the stream or event, if it exists.
template <typename Handle, typename Action>
cudaError_t with(Handle handle, Action action) {
  const Call guard;
  Handle found = device().streams.resolve(handle);
  if (found == nullptr) {
    return fail(cudaErrorInvalidResourceHandle);
  }
  action(*found, device().streams);
  return cudaSuccess;
}

}  // namespace
}  // namespace gpusim

using gpusim::Streams;

cudaError_t cudaDeviceSynchronize() {
  const gpusim::Call guard;
  gpusim::device().streams.wait_for_device();
  return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  const gpusim::Call guard;
  *stream = gpusim::device().streams.create((flags & cudaStreamNonBlocking) == 0);
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  *least = 0;
  *greatest = -5;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (gpusim::Recorder* recorder = gpusim::device().recorder) {
    recorder->on_stream_destroyed();
  }
  return gpusim::with(stream, [](CUstream_st& found, Streams&) { found.is_destroyed = true; });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return gpusim::with(
      stream, [](CUstream_st& found, Streams& all) { all.wait_on_host(all.catch_up(found)); });
}

// The work is always done when the program asks.
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return cudaStreamSynchronize(stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  gpusim::Clock clock;
  const cudaError_t error =
      gpusim::with(event, [&](const CUevent_st& found, Streams&) { clock = found.clock; });
  return error != cudaSuccess ? error : gpusim::with(stream, [&](CUstream_st& found, Streams&) {
    gpusim::join(found.clock, clock);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* argument) {
  return gpusim::with(stream, [&](CUstream_st& found, Streams&) {
    gpusim::run_host_function(found, function, argument);
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  const gpusim::Call guard;
  *event = gpusim::device().streams.create_event((flags & cudaEventDisableTiming) == 0);
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return gpusim::with(event, [](CUevent_st& found, Streams&) { found.is_destroyed = true; });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  gpusim::Clock clock;
  const cudaError_t error =
      gpusim::with(stream, [&](CUstream_st& found, Streams& all) { clock = all.catch_up(found); });
  return error != cudaSuccess
             ? error
             : gpusim::with(event, [&](CUevent_st& found, Streams&) { found.clock = clock; });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return gpusim::with(event,
                      [](CUevent_st& found, Streams& all) { all.wait_on_host(found.clock); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return cudaEventSynchronize(event);
}

// Always 0: how long the simulator takes says nothing about a GPU.
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  const gpusim::Call guard;
  for (cudaEvent_t event : {start, end}) {
    if (gpusim::device().streams.resolve(event) == nullptr || !event->has_timing ||
        event->clock.empty()) {
      return gpusim::fail(cudaErrorInvalidResourceHandle);
    }
  }
  gpusim::observer::on_elapsed_time();
  *milliseconds = 0;
  return cudaSuccess;
}
