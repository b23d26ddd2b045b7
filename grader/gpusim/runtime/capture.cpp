#include "gpusim/runtime/capture.hpp"

#include <unordered_set>

#include "gpusim/runtime/device.hpp"

namespace gpusim {
namespace {

struct Captures {
  std::vector<std::shared_ptr<Capture>> active;
  unsigned long long count = 0;
  std::optional<CaptureFault> latest_fault;
};

Captures& captures() {
  static auto* const only = new Captures;
  return *only;
}

constexpr const char* advice_on_waits =
    "Captured work does not run until the graph is launched, so the host cannot wait for it. Wait "
    "after cudaGraphLaunch instead.";

template <typename Test>
cudaError_t invalidate_where(Test test, cudaError_t error, const char* advice) {
  cudaError_t result = cudaSuccess;
  for (const std::shared_ptr<Capture>& capture : captures().active) {
    result = test(*capture) ? invalidate(*capture, error, advice) : result;
  }
  return result;
}

// Whether the first stream has waited for the work of all the others.
bool is_joined(const Capture& capture) {
  std::unordered_set<const CUgraphNode_st*> reached;
  for (Nodes left = capture.streams[0]->captured.frontier; !left.empty();) {
    const CUgraphNode_st* node = left.back();
    left.pop_back();
    if (reached.insert(node).second) {
      left.insert(left.end(), node->dependencies.begin(), node->dependencies.end());
    }
  }
  return std::ranges::all_of(capture.streams, [&](cudaStream_t stream) {
    return std::ranges::all_of(stream->captured.frontier,
                               [&](const CUgraphNode_st* node) { return reached.contains(node); });
  });
}

}  // namespace

cudaError_t begin_capture(CUstream_st& stream, CaptureMode mode, CUgraph_st* graph,
                          Nodes frontier) {
  if (stream.is_default) {
    captures().latest_fault = {device().sites.on_host(),
                               "The default stream cannot be captured. Create a stream for it."};
    return fail(cudaErrorStreamCaptureUnsupported);
  }
  if (stream.captured.capture) {
    return fail(cudaErrorIllegalState);
  }
  stream.captured = {
      std::make_shared<Capture>(Capture{.graph = graph != nullptr ? graph : new CUgraph_st,
                                        .owns_graph = graph == nullptr,
                                        .mode = mode,
                                        .thread = std::this_thread::get_id(),
                                        .id = ++captures().count,
                                        .streams = {&stream}}),
      std::move(frontier)};
  stream.captured.capture->graph->is_being_captured = true;
  captures().active.push_back(stream.captured.capture);
  return cudaSuccess;
}

cudaError_t end_capture(CUstream_st& stream, CUgraph_st*& graph) {
  graph = nullptr;
  const std::shared_ptr<Capture> capture = stream.captured.capture;
  if (!capture) {
    return fail(cudaErrorIllegalState);
  }
  if (capture->streams[0] != &stream) {
    return invalidate(*capture, cudaErrorStreamCaptureUnmatched,
                      "End a capture in the stream that began it.");
  }
  if (capture->mode != CaptureMode::relaxed && capture->thread != std::this_thread::get_id()) {
    return invalidate(*capture, cudaErrorStreamCaptureWrongThread,
                      "End a capture in the thread that began it.");
  }
  cudaError_t error = cudaSuccess;
  if (capture->is_invalidated) {
    error = fail(cudaErrorStreamCaptureInvalidated);
  } else if (!is_joined(*capture)) {
    error = invalidate(*capture, cudaErrorStreamCaptureUnjoined,
                       "Before a capture ends, the stream that began it must wait for every other "
                       "stream that took part. Use cudaEventRecord and cudaStreamWaitEvent.");
  }
  for (cudaStream_t member : std::exchange(capture->streams, {})) {
    member->captured = {};
  }
  std::erase(captures().active, capture);
  capture->graph->is_being_captured = false;
  if (error == cudaSuccess) {
    graph = capture->graph;
  } else if (capture->owns_graph) {
    delete capture->graph;
  }
  return error;
}

cudaError_t capture_task(CUstream_st& stream, Task task) {
  auto& [capture, frontier] = stream.captured;
  if (capture->is_invalidated) {
    return fail(cudaErrorStreamCaptureInvalidated);
  }
  frontier = {&add_node(*capture->graph, std::move(task), frontier)};
  return cudaSuccess;
}

cudaError_t capture_wait(CUstream_st& stream, const CUevent_st& event) {
  auto& [own, frontier] = stream.captured;
  const std::shared_ptr<Capture>& other = event.captured.capture;
  if (!other) {
    Clock both = device().streams.host_clock();
    join(both, event.clock);
    return both == device().streams.host_clock()
               ? cudaSuccess
               : invalidate(*own, cudaErrorStreamCaptureIsolation,
                            "A captured stream can wait only for events of the same capture, "
                            "unless it passes cudaEventWaitExternal.");
  }
  if (other->streams.empty()) {
    return fail(cudaErrorInvalidValue);
  }
  if (stream.is_default) {
    return invalidate(*other, cudaErrorStreamCaptureImplicit,
                      "The default stream cannot join a capture.");
  }
  if (own && own != other) {
    constexpr const char* advice = "A stream cannot wait for an event of another capture.";
    invalidate(*other, cudaErrorStreamCaptureMerge, advice);
    return invalidate(*own, cudaErrorStreamCaptureMerge, advice);
  }
  if (!own) {
    own = other;
    own->streams.push_back(&stream);
  }
  for (CUgraphNode_st* node : event.captured.frontier) {
    if (std::ranges::count(frontier, node) == 0) {
      frontier.push_back(node);
    }
  }
  return own->is_invalidated ? fail(cudaErrorStreamCaptureInvalidated) : cudaSuccess;
}

cudaError_t invalidate(Capture& capture, cudaError_t error, const char* advice) {
  if (!std::exchange(capture.is_invalidated, true)) {
    captures().latest_fault = {device().sites.on_host(), advice};
  }
  return fail(error);
}

const std::optional<CaptureFault>& latest_capture_fault() {
  return captures().latest_fault;
}

cudaError_t refuse_implicit_dependence(const CUstream_st& stream) {
  const auto would_wait = [&](const Capture& capture) {
    return stream.is_default && std::ranges::any_of(capture.streams, [&](cudaStream_t member) {
             return member->is_blocking && member->device == stream.device;
           });
  };
  return invalidate_where(would_wait, cudaErrorStreamCaptureImplicit,
                          "The default stream cannot be used during a capture. Pass the captured "
                          "stream to each launch, and use cudaMemcpyAsync and cudaMemsetAsync.");
}

cudaError_t refuse_wait_for(const CUstream_st& stream) {
  return stream.captured.capture ? invalidate(*stream.captured.capture,
                                              cudaErrorStreamCaptureUnsupported, advice_on_waits)
                                 : refuse_implicit_dependence(stream);
}

cudaError_t refuse_wait_for(const CUevent_st& event) {
  const std::shared_ptr<Capture>& capture = event.captured.capture;
  if (!capture) {
    return cudaSuccess;
  }
  return capture->streams.empty() ? fail(cudaErrorInvalidValue)
                                  : invalidate(*capture, cudaErrorCapturedEvent, advice_on_waits);
}

cudaError_t refuse_wait_for_device() {
  const auto is_here = [](const Capture& capture) {
    return std::ranges::count(capture.streams, current_device, &CUstream_st::device) != 0;
  };
  return invalidate_where(is_here, cudaErrorStreamCaptureUnsupported, advice_on_waits);
}

cudaError_t refuse_unsafe_call() {
  const auto forbids = [](const Capture& capture) {
    if (capture.thread == std::this_thread::get_id()) {
      return capture.mode != CaptureMode::relaxed && capture_mode_of_thread != CaptureMode::relaxed;
    }
    return capture.mode == CaptureMode::global && capture_mode_of_thread == CaptureMode::global;
  };
  return invalidate_where(forbids, cudaErrorStreamCaptureUnsupported,
                          "Memory cannot be allocated or freed like this during a capture. Do it "
                          "before or after, or use cudaMallocAsync and cudaFreeAsync.");
}

}  // namespace gpusim
