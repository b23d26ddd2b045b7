// Work for a stream, which runs at once or becomes a node of the graph that is being captured.
#pragma once

#include <any>
#include <functional>

#include "gpusim/runtime/streams.hpp"

struct CUgraph_st;

namespace gpusim {

// The numbers are those of cudaGraphNodeType.
enum class TaskKind : std::uint8_t {
  kernel,
  copy,
  fill,
  host_function,
  child_graph,
  empty,
  event_wait,
  event_record,
  allocation = 10,
  deallocation,
  conditional = 13,
};

struct Task {
  TaskKind kind = TaskKind::kernel;

  // Enqueues the work on the stream that it is given, and does it. A graph may call it many times
  // and much later, so it must own its arguments. The device and the host's site are then those of
  // the call that made the task.
  std::function<cudaError_t(CUstream_st&)> run;

  std::any parameters;                              // For the calls that ask a node for them.
  std::vector<std::shared_ptr<CUgraph_st>> graphs;  // A child, or the bodies of a conditional.
};

// Returns the task's own error, or that of a stream that cannot take it.
cudaError_t submit(cudaStream_t handle, Task task);

struct HostCall {
  cudaHostFn_t function = nullptr;
  void* argument = nullptr;
};

Task host_task(HostCall call);
Task record_task(cudaEvent_t event);
Task wait_task(cudaEvent_t event);

}  // namespace gpusim
