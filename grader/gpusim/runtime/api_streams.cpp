// The runtime's calls for streams and events.
#include "gpusim/api.hpp"
#include "gpusim/runtime/capture.hpp"
#include "gpusim/runtime/device.hpp"

namespace gpusim {
namespace {

constexpr int greatest_priority = -5;

// Of cudaStreamWaitEvent: in a capture, the wait becomes a node.
constexpr unsigned wait_is_external = 1;

// Calls `action` on the stream or event, if it exists.
template <typename Handle, typename Action>
cudaError_t with(Handle handle, Action action) {
  const Call guard;
  Handle found = device().streams.resolve(handle);
  if (found == nullptr) {
    return fail(cudaErrorInvalidResourceHandle);
  }
  return action(*found);
}

cudaError_t wait_unless(cudaError_t refusal, const Clock& clock) {
  if (refusal == cudaSuccess) {
    device().streams.wait_on_host(clock);
  }
  return refusal;
}

}  // namespace
}  // namespace gpusim

using gpusim::device;

cudaError_t cudaDeviceSynchronize() {
  const gpusim::Call guard;
  return gpusim::wait_unless(gpusim::refuse_wait_for_device(),
                             device().streams.clock_of_device(gpusim::current_device));
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  const gpusim::Call guard;
  *stream = device().streams.create((flags & cudaStreamNonBlocking) == 0);
  (*stream)->priority = std::clamp(priority, gpusim::greatest_priority, 0);
  return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) {
    *least = 0;
  }
  if (greatest != nullptr) {
    *greatest = gpusim::greatest_priority;
  }
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (gpusim::Recorder* recorder = device().recorder) {
    recorder->on_stream_destroyed();
  }
  return gpusim::with(stream, [&](CUstream_st& found) {
    found.is_destroyed = &found == stream;
    return found.is_destroyed ? cudaSuccess : gpusim::fail(cudaErrorInvalidResourceHandle);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return gpusim::with(stream, [](CUstream_st& found) {
    return gpusim::wait_unless(gpusim::refuse_wait_for(found), device().streams.catch_up(found));
  });
}

// The work is always done when the program asks.
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return cudaStreamSynchronize(stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return gpusim::with(stream, [&](CUstream_st& waiting) {
    return gpusim::with(event, [&](const CUevent_st& found) {
      const bool is_captured = waiting.captured.capture || found.captured.capture;
      return is_captured && flags != gpusim::wait_is_external
                 ? gpusim::capture_wait(waiting, found)
                 : gpusim::submit(stream, gpusim::wait_task(event));
    });
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* argument) {
  return function == nullptr ? gpusim::fail(cudaErrorInvalidValue)
                             : gpusim::submit(stream, gpusim::host_task({function, argument}));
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
  return gpusim::with(event, [](CUevent_st& found) {
    found.is_destroyed = true;
    return cudaSuccess;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return gpusim::with(stream, [&](const CUstream_st& recording) {
    return gpusim::with(event, [&](CUevent_st& found) {
      if (found.device != recording.device) {
        return gpusim::fail(cudaErrorInvalidResourceHandle);
      }
      found.captured = recording.captured;
      return found.captured.capture ? cudaSuccess
                                    : gpusim::submit(stream, gpusim::record_task(event));
    });
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return gpusim::with(event, [](const CUevent_st& found) {
    return gpusim::wait_unless(gpusim::refuse_wait_for(found), found.clock);
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return cudaEventSynchronize(event);
}

// Always 0: how long the simulator takes says nothing about a GPU.
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  const gpusim::Call guard;
  for (cudaEvent_t event : {start, end}) {
    if (gpusim::device().streams.resolve(event) == nullptr || !event->has_timing ||
        event->clock.empty() || event->device != start->device) {
      return gpusim::fail(cudaErrorInvalidResourceHandle);
    }
  }
  gpusim::observer::on_elapsed_time();
  *milliseconds = 0;
  return cudaSuccess;
}
