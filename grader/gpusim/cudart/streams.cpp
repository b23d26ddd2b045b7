// The calls that describe a stream, add a callback to it, or capture it.
#include "gpusim/cudart/graphs.hpp"
#include "gpusim/runtime/capture.hpp"

namespace gpusim {
namespace {

// They are kept only to be read back.
std::map<cudaStreamAttrID, cudaStreamAttrValue>& attributes_of(const CUstream_st& stream) {
  static auto* const all =
      new std::map<std::size_t, std::map<cudaStreamAttrID, cudaStreamAttrValue>>;
  return (*all)[stream.index];
}

cudaStreamCaptureStatus capture_status_of(const CUstream_st& stream) {
  if (!stream.captured.capture) {
    return cudaStreamCaptureStatusNone;
  }
  return stream.captured.capture->is_invalidated ? cudaStreamCaptureStatusInvalidated
                                                 : cudaStreamCaptureStatusActive;
}

}  // namespace
}  // namespace gpusim

using gpusim::give;
using gpusim::with_stream;

extern "C" {

cudaError_t cudaStreamGetPriority(cudaStream_t hStream, int* priority) {
  return with_stream(hStream, [&](CUstream_st& found) { return give(priority, found.priority); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t hStream, unsigned* flags) {
  return with_stream(hStream, [&](CUstream_st& found) {
    return give(flags, found.is_blocking ? cudaStreamDefault : cudaStreamNonBlocking);
  });
}

cudaError_t cudaStreamGetId(cudaStream_t hStream, unsigned long long* streamId) {
  return with_stream(hStream, [&](CUstream_st& found) { return give(streamId, found.index + 1); });
}

cudaError_t cudaStreamGetDevice(cudaStream_t hStream, int* device) {
  return with_stream(hStream, [&](CUstream_st& found) { return give(device, found.device); });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t hStream, cudaStreamAttrID attr,
                                   const cudaStreamAttrValue* value) {
  return with_stream(hStream, [&](CUstream_st& found) {
    return give(&gpusim::attributes_of(found)[attr], *value);
  });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t hStream, cudaStreamAttrID attr,
                                   cudaStreamAttrValue* value_out) {
  return with_stream(hStream, [&](CUstream_st& found) {
    return give(value_out, gpusim::attributes_of(found)[attr]);
  });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t dst, cudaStream_t src) {
  return with_stream(dst, [&](CUstream_st& to) {
    return with_stream(src, [&](CUstream_st& from) {
      return give(&gpusim::attributes_of(to), gpusim::attributes_of(from));
    });
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void* userData, unsigned flags) {
  return with_stream(stream, [&](CUstream_st& found) {
    if (found.captured.capture) {
      return gpusim::invalidate(*found.captured.capture, cudaErrorStreamCaptureUnsupported,
                                "A callback cannot be captured. Use cudaLaunchHostFunc.");
    }
    if (callback == nullptr || flags != 0) {
      return gpusim::fail(cudaErrorInvalidValue);
    }
    auto call = [&] { callback(stream, cudaSuccess, userData); };
    return cudaLaunchHostFunc(
        stream, [](void* own) { (*static_cast<decltype(call)*>(own))(); }, &call);
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  if (flags != cudaEventRecordExternal) {
    return cudaEventRecord(event, stream);
  }
  return with_stream(stream, [&](CUstream_st& found) {
    if (gpusim::device().streams.resolve(event) == nullptr) {
      return gpusim::fail(cudaErrorInvalidResourceHandle);
    }
    return found.captured.capture ? gpusim::submit(stream, gpusim::record_task(event))
                                  : gpusim::fail(cudaErrorIllegalState);
  });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return with_stream(stream, [&](CUstream_st& found) {
    return gpusim::begin_capture(found, static_cast<gpusim::CaptureMode>(mode), nullptr, {});
  });
}

#if CUDART_VERSION >= 12030
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData* /*dependencyData*/,
                                          std::size_t numDependencies, cudaStreamCaptureMode mode) {
  return with_stream(stream, [&](CUstream_st& found) {
    const auto frontier = gpusim::nodes_in(graph, dependencies, numDependencies);
    return frontier ? gpusim::begin_capture(found, static_cast<gpusim::CaptureMode>(mode), graph,
                                            *frontier)
                    : gpusim::fail(cudaErrorInvalidValue);
  });
}
#endif

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* pGraph) {
  return with_stream(stream, [&](CUstream_st& found) {
    cudaGraph_t graph = nullptr;
    const cudaError_t error = gpusim::end_capture(found, graph);
    give(pGraph, graph);
    return error;
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  *mode = static_cast<cudaStreamCaptureMode>(
      std::exchange(gpusim::capture_mode_of_thread, static_cast<gpusim::CaptureMode>(*mode)));
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* pCaptureStatus) {
  return with_stream(stream, [&](CUstream_st& found) {
    return give(pCaptureStatus, gpusim::capture_status_of(found));
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                     cudaStreamCaptureStatus* captureStatus_out,
                                     unsigned long long* id_out, cudaGraph_t* graph_out,
                                     const cudaGraphNode_t** dependencies_out,
#if CUDART_VERSION >= 13000
                                     const cudaGraphEdgeData** edgeData_out,
#endif
                                     std::size_t* numDependencies_out) {
  return with_stream(stream, [&](CUstream_st& found) {
    const auto& [capture, frontier] = found.captured;
    give(id_out, capture ? capture->id : 0);
    give(graph_out, capture ? capture->graph : nullptr);
    give(dependencies_out, frontier.data());
    give(numDependencies_out, frontier.size());
#if CUDART_VERSION >= 13000
    static auto* const default_edges = new std::vector<cudaGraphEdgeData>;
    default_edges->resize(std::max(default_edges->size(), frontier.size()));
    give(edgeData_out, default_edges->data());
#endif
    return give(captureStatus_out, gpusim::capture_status_of(found));
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                GPUSIM_EDGES_IN std::size_t numDependencies,
                                                unsigned flags) {
  return with_stream(stream, [&](CUstream_st& found) {
    auto& [capture, frontier] = found.captured;
    if (!capture) {
      return gpusim::fail(cudaErrorIllegalState);
    }
    const auto nodes = gpusim::nodes_in(capture->graph, dependencies, numDependencies);
    if (!nodes) {
      return gpusim::fail(cudaErrorInvalidValue);
    }
    std::erase_if(frontier, [&](cudaGraphNode_t node) {
      return flags == cudaStreamSetCaptureDependencies || std::ranges::count(*nodes, node) != 0;
    });
    frontier.insert(frontier.end(), nodes->begin(), nodes->end());
    return cudaSuccess;
  });
}

}  // extern "C"
