#include "gpusim/runtime/tasks.hpp"

#include "gpusim/runtime/capture.hpp"
#include "gpusim/runtime/device.hpp"

namespace gpusim {

cudaError_t submit(cudaStream_t handle, Task task) {
  const Call guard;
  cudaStream_t stream = device().streams.resolve(handle);
  if (stream == nullptr) {
    return fail(cudaErrorInvalidResourceHandle);
  }
  if (stream->captured.capture) {
    return capture_task(*stream, std::move(task));
  }
  const cudaError_t error = refuse_implicit_dependence(*stream);
  return error != cudaSuccess || !task.run ? error : task.run(*stream);
}

Task host_task(HostCall call) {
  const auto run = [=](CUstream_st& stream) {
    run_host_function(stream, call.function, call.argument);
    return cudaSuccess;
  };
  return {TaskKind::host_function, run, call};
}

Task record_task(cudaEvent_t event) {
  const auto run = [=](CUstream_st& stream) {
    event->clock = device().streams.catch_up(stream);
    event->captured = {};
    return cudaSuccess;
  };
  return {TaskKind::event_record, run, event};
}

Task wait_task(cudaEvent_t event) {
  const auto run = [=](CUstream_st& stream) {
    join(stream.clock, event->clock);
    return cudaSuccess;
  };
  return {TaskKind::event_wait, run, event};
}

}  // namespace gpusim
