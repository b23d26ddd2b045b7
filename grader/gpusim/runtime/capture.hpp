// Stream capture, and the calls that it forbids. Such a call fails and invalidates the capture.
#pragma once

#include <thread>

#include "gpusim/runtime/graphs.hpp"

namespace gpusim {

enum class CaptureMode : std::uint8_t { global, per_thread, relaxed };  // As cudaStreamCaptureMode.

struct Capture {
  CUgraph_st* graph = nullptr;
  bool owns_graph = true;
  CaptureMode mode = CaptureMode::global;
  std::thread::id thread;
  unsigned long long id = 0;
  std::vector<cudaStream_t> streams;  // The first began it. Empty once it has ended.
  bool is_invalidated = false;
};

struct CaptureFault {
  const Site* site = nullptr;
  const char* advice = "";
};

inline thread_local CaptureMode capture_mode_of_thread = CaptureMode::global;

// Into a new graph, unless one is given.
cudaError_t begin_capture(CUstream_st& stream, CaptureMode mode, CUgraph_st* graph, Nodes frontier);
cudaError_t end_capture(CUstream_st& stream, CUgraph_st*& graph);

cudaError_t capture_task(CUstream_st& stream, Task task);
cudaError_t capture_wait(CUstream_st& stream, const CUevent_st& event);

// Returns `error`.
cudaError_t invalidate(Capture& capture, cudaError_t error, const char* advice);
const std::optional<CaptureFault>& latest_capture_fault();

// Each of these succeeds if no capture forbids it.
cudaError_t refuse_implicit_dependence(const CUstream_st& stream);
cudaError_t refuse_wait_for(const CUstream_st& stream);
cudaError_t refuse_wait_for(const CUevent_st& event);
cudaError_t refuse_wait_for_device();
cudaError_t refuse_unsafe_call();  // One that allocates or frees.

}  // namespace gpusim
