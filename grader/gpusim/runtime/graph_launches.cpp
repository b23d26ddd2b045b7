// Launches a graph. A node starts from the joined clocks of its dependencies, and runs on a hidden
// stream whose earlier work that clock already covers. So the streams add no order of their own,
// and the race detector sees exactly the graph's edges.
#include "gpusim/runtime/capture.hpp"
#include "gpusim/runtime/device.hpp"
#include "gpusim/runtime/ordered_memory.hpp"

namespace gpusim {
namespace {

cudaError_t run_nodes(const CUgraph_st& graph, Clock& clock);

cudaError_t run_conditional(const Task& task, Clock& clock) {
  const auto [kind, handle] = std::any_cast<Conditional>(task.parameters);
  const unsigned& value = condition_named(handle)->value;
  if (kind == Conditional::Kind::loop) {
    cudaError_t error = cudaSuccess;
    while (value != 0 && error == cudaSuccess) {
      error = run_nodes(*task.graphs[0], clock);
    }
    return error;
  }
  const unsigned body = kind == Conditional::Kind::selection ? value : unsigned{value == 0};
  return body < task.graphs.size() ? run_nodes(*task.graphs[body], clock) : cudaSuccess;
}

// These advance `clock` past the work.
cudaError_t run_node(const CUgraphNode_st& node, Clock& clock) {
  const Task& task = node.task;
  if (task.kind == TaskKind::child_graph) {
    return run_nodes(*task.graphs[0], clock);
  }
  if (task.kind == TaskKind::conditional) {
    return run_conditional(task, clock);
  }
  if (!task.run || !node.is_enabled) {
    return cudaSuccess;
  }
  const int launching_device = std::exchange(current_device, node.device);
  site_of_replayed_call = node.site;
  CUstream_st& stream = device().streams.for_graph_node(clock);
  const cudaError_t error = task.run(stream);
  clock = stream.clock;
  site_of_replayed_call = nullptr;
  current_device = launching_device;
  return error;
}

void reset_conditions(const CUgraph_st& graph) {
  for (const std::uint64_t handle : graph.conditions) {
    GraphCondition& condition = *condition_named(handle);
    condition.value = condition.at_launch.value_or(condition.value);
  }
  for (const auto& node : graph.nodes) {
    for (const std::shared_ptr<CUgraph_st>& nested : node->task.graphs) {
      reset_conditions(*nested);
    }
  }
}

cudaError_t run_nodes(const CUgraph_st& graph, Clock& clock) {
  const Clock start = clock;
  std::unordered_map<const CUgraphNode_st*, Clock> after;
  for (const CUgraphNode_st* node : in_order(graph)) {
    Clock own = start;
    for (const CUgraphNode_st* dependency : node->dependencies) {
      join(own, after.at(dependency));
    }
    if (const cudaError_t error = run_node(*node, own); error != cudaSuccess) {
      return error;
    }
    join(clock, own);
    after[node] = std::move(own);
  }
  return cudaSuccess;
}

cudaError_t refuse_graph_launch(const std::string& reason, std::vector<Place> more_places) {
  more_places.insert(more_places.begin(), place_of(device().sites.on_host()));
  device().refused_launch = {.fault = Fault::crash,
                             .message = "CUDA refuses to launch a graph",
                             .places = std::move(more_places),
                             .advice = reason};
  return fail(cudaErrorInvalidValue);
}

cudaError_t run_executable(CUgraphExec_st& executable, CUstream_st& stream) {
  for (const auto& node : executable.graph->nodes) {
    Region* region = node->task.kind == TaskKind::allocation
                         ? std::any_cast<Region*>(node->task.parameters)
                         : nullptr;
    if (region == nullptr || region->freed != nullptr) {
      continue;
    }
    if (!executable.frees_on_launch) {
      return refuse_graph_launch(
          "Memory that the graph allocated in its last launch has not been freed. Free it, or "
          "instantiate the graph with cudaGraphInstantiateFlagAutoFreeOnLaunch.",
          {place_with(region->allocated, "allocated here")});
    }
    join(stream.clock, executable.after_last_launch);
    deallocation_task(region->start).run(stream);
  }
  reset_conditions(*executable.graph);
  // Launches of one executable graph never overlap.
  Clock clock = device().streams.catch_up(stream);
  join(clock, executable.after_last_launch);
  const cudaError_t error = run_nodes(*executable.graph, clock);
  executable.after_last_launch = stream.clock = clock;
  return error;
}

}  // namespace

cudaError_t launch_graph(CUgraphExec_st* executable, cudaStream_t stream) {
  const Call guard;
  if (!GraphObject::exists(executable)) {
    const std::optional<CaptureFault>& fault = latest_capture_fault();
    return fault ? refuse_graph_launch(fault->advice,
                                       {place_with(fault->site, "the capture failed here")})
                 : refuse_graph_launch(
                       "The graph has not been instantiated, or has been destroyed.", {});
  }
  cudaStream_t found = device().streams.resolve(stream);
  if (found != nullptr && found->captured.capture) {
    return invalidate(*found->captured.capture, cudaErrorStreamCaptureUnsupported,
                      "A launch of a graph cannot be captured. Add it as a child graph node.");
  }
  return submit(stream,
                {.run = [=](CUstream_st& own) { return run_executable(*executable, own); }});
}

}  // namespace gpusim
