// The calls that add a node to a graph, and those that get or set its parameters.
#include "gpusim/cudart/arrays.hpp"
#include "gpusim/cudart/graphs.hpp"
#include "gpusim/runtime/ordered_memory.hpp"

namespace gpusim {
namespace {

// Each task_of gives nothing if the parameters are invalid.
using MaybeTask = std::optional<Task>;

MaybeTask task_of(const cudaKernelNodeParams& parameters) {
  if (parameters.extra != nullptr) {
    unsupported("kernel arguments in `extra`");
  }
  return kernel_task(parameters, false);
}

MaybeTask task_of(const Copy& copy) {
  return copy_task(copy);
}

MaybeTask task_of(const cudaMemcpy3DParms& parameters) {
  const std::optional<Copy> copy = copy_from(parameters);
  return copy ? task_of(*copy) : std::nullopt;
}

MaybeTask task_of(const cudaMemsetParams& parameters) {
  const auto& [memory, pitch, value, element_bytes, width, height] = parameters;
  const Extent extent{width * element_bytes, height};
  if (memory == nullptr || !std::has_single_bit(element_bytes) || element_bytes > 4 ||
      (height > 1 && pitch < extent.width)) {
    return std::nullopt;
  }
  return fill_task({{address_of(memory), pitch}, extent, value, element_bytes});
}

MaybeTask task_of(const cudaHostNodeParams& parameters) {
  return parameters.fn != nullptr ? MaybeTask(host_task({parameters.fn, parameters.userData}))
                                  : std::nullopt;
}

MaybeTask task_of(cudaGraph_t child) {
  return GraphObject::exists(child) ? MaybeTask(child_task(*child)) : std::nullopt;
}

struct EventUse {
  Task (*make_task)(cudaEvent_t);
  cudaEvent_t event;
};

MaybeTask task_of(EventUse use) {
  return device().streams.resolve(use.event) != nullptr ? MaybeTask(use.make_task(use.event))
                                                        : std::nullopt;
}

// The address is chosen now, and is the same in every launch.
template <typename Parameters>
MaybeTask allocation_in_graph(Parameters& parameters) {
  const Call guard;
  if (require_device(parameters.poolProps.location.id) != cudaSuccess || parameters.bytesize == 0) {
    return std::nullopt;
  }
  Pool& pool = graph_pool(parameters.poolProps.location.id);
  for (const auto& [location, flags] :
       std::span(parameters.accessDescs, parameters.accessDescCount)) {
    if (require_device(location.id) == cudaSuccess && flags != cudaMemAccessFlagsProtNone) {
      pool.is_open_to.at(location.id) = true;
    }
  }
  Region* region = reserve_in(pool, parameters.bytesize);
  if (region == nullptr) {
    return std::nullopt;
  }
  parameters.dptr = as_pointer(region->start);
  return allocation_task(*region);
}

MaybeTask task_of(MaybeTask task) {
  return task;
}

template <typename Parameters>
cudaError_t add_to_graph(cudaGraphNode_t* node, cudaGraph_t graph,
                         const cudaGraphNode_t* dependencies, std::size_t count,
                         const Parameters& parameters) {
  const Call guard;
  std::optional<Nodes> before = nodes_in(graph, dependencies, count);
  MaybeTask task = task_of(parameters);
  return node != nullptr && before && task
             ? give(node, &add_node(*graph, *std::move(task), *std::move(before)))
             : fail(cudaErrorInvalidValue);
}

template <typename Parameters>
cudaError_t set_in_graph(cudaGraphNode_t node, const Parameters& parameters) {
  return if_exists(node, [&] {
    MaybeTask task = task_of(parameters);
    if (!task || task->kind != node->task.kind) {
      return fail(cudaErrorInvalidValue);
    }
    set_task(*node, *std::move(task));
    return cudaSuccess;
  });
}

template <typename Parameters>
cudaError_t set_in_executable(cudaGraphExec_t executable, cudaGraphNode_t node,
                              const Parameters& parameters) {
  return if_exists(executable, [&] {
    return set_in_graph(find_in_clone(*executable->graph, node), parameters);
  });
}

// Gives what `convert` makes of the parameters that the node keeps.
template <typename Kept, typename Result, typename Convert = std::identity>
cudaError_t get_from_node(cudaGraphNode_t node, Result* result, Convert convert = {}) {
  return if_exists(node, [&] {
    const Kept* kept = std::any_cast<Kept>(&node->task.parameters);
    return kept != nullptr ? give(result, convert(*kept)) : fail(cudaErrorInvalidValue);
  });
}

cudaPitchedPtr pitched_pointer_of(const PitchedMemory& memory, const Extent& extent) {
  return {as_pointer(memory.start), memory.pitch, extent.width,
          std::max(memory.rows_per_slice, extent.rows)};
}

#if CUDART_VERSION >= 12030
MaybeTask conditional_task(cudaConditionalNodeParams& parameters) {
  const auto kind = static_cast<Conditional::Kind>(parameters.type);
  const unsigned most = kind == Conditional::Kind::loop ? 1 : 2;
  if (condition_named(parameters.handle) == nullptr || parameters.size == 0 ||
      (kind != Conditional::Kind::selection && parameters.size > most)) {
    return std::nullopt;
  }
  Task task{.kind = TaskKind::conditional, .parameters = Conditional{kind, parameters.handle}};
  std::vector<cudaGraph_t>& bodies = condition_named(parameters.handle)->bodies;
  bodies.resize(parameters.size);
  for (cudaGraph_t& body : bodies) {
    body = task.graphs.emplace_back(std::make_shared<CUgraph_st>()).get();
    body->is_nested = true;
  }
  parameters.phGraph_out = bodies.data();
  return task;
}
#endif

#if CUDART_VERSION >= 12020
MaybeTask any_task_of(cudaGraphNodeParams& any) {
  const Call guard;
  switch (any.type) {
    case cudaGraphNodeTypeKernel:
      return task_of(cudaKernelNodeParams{any.kernel.func, any.kernel.gridDim, any.kernel.blockDim,
                                          any.kernel.sharedMemBytes, any.kernel.kernelParams,
                                          any.kernel.extra});
    case cudaGraphNodeTypeMemcpy:
      return task_of(any.memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return task_of(cudaMemsetParams{any.memset.dst, any.memset.pitch, any.memset.value,
                                      any.memset.elementSize, any.memset.width, any.memset.height});
    case cudaGraphNodeTypeHost:
      return task_of(cudaHostNodeParams{any.host.fn, any.host.userData});
    case cudaGraphNodeTypeGraph:
      return task_of(any.graph.graph);
    case cudaGraphNodeTypeEmpty:
      return Task{TaskKind::empty};
    case cudaGraphNodeTypeWaitEvent:
      return task_of(EventUse{wait_task, any.eventWait.event});
    case cudaGraphNodeTypeEventRecord:
      return task_of(EventUse{record_task, any.eventRecord.event});
    case cudaGraphNodeTypeMemAlloc:
      return allocation_in_graph(any.alloc);
    case cudaGraphNodeTypeMemFree:
      return deallocation_task(address_of(any.free.dptr));
#if CUDART_VERSION >= 12030
    case cudaGraphNodeTypeConditional:
      return conditional_task(any.conditional);
#endif
    default:
      unsupported("external semaphores");
  }
}
#endif

}  // namespace
}  // namespace gpusim

using gpusim::add_to_graph;
using gpusim::get_from_node;
using gpusim::set_in_executable;
using gpusim::set_in_graph;

extern "C" {

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t* pDependencies,
                                   std::size_t numDependencies,
                                   const cudaKernelNodeParams* pNodeParams) {
  return add_to_graph(pGraphNode, graph, pDependencies, numDependencies, *pNodeParams);
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams* pNodeParams) {
  return set_in_graph(node, *pNodeParams);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* pNodeParams) {
  return set_in_executable(hGraphExec, node, *pNodeParams);
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* pNodeParams) {
  return get_from_node<std::shared_ptr<gpusim::KernelNode>>(
      node, pNodeParams, [](const auto& kept) { return kept->parameters; });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t* pDependencies,
                                   std::size_t numDependencies,
                                   const cudaMemcpy3DParms* pNodeParams) {
  return add_to_graph(pGraphNode, graph, pDependencies, numDependencies, *pNodeParams);
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const cudaMemcpy3DParms* pNodeParams) {
  return set_in_graph(node, *pNodeParams);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* pNodeParams) {
  return set_in_executable(hGraphExec, node, *pNodeParams);
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* pNodeParams) {
  return get_from_node<gpusim::Copy>(node, pNodeParams, [](const auto& kept) {
    return cudaMemcpy3DParms{.srcPtr = gpusim::pitched_pointer_of(kept.from, kept.extent),
                             .dstPtr = gpusim::pitched_pointer_of(kept.to, kept.extent),
                             .extent = {kept.extent.width, kept.extent.rows, kept.extent.slices},
                             .kind = kept.kind};
  });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                     const cudaGraphNode_t* pDependencies,
                                     std::size_t numDependencies, void* dst, const void* src,
                                     std::size_t count, cudaMemcpyKind kind) {
  return add_to_graph(pGraphNode, graph, pDependencies, numDependencies,
                      gpusim::linear_copy(dst, src, count, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* dst, const void* src,
                                           std::size_t count, cudaMemcpyKind kind) {
  return set_in_graph(node, gpusim::linear_copy(dst, src, count, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                               void* dst, const void* src, std::size_t count,
                                               cudaMemcpyKind kind) {
  return set_in_executable(hGraphExec, node, gpusim::linear_copy(dst, src, count, kind));
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                           const cudaGraphNode_t* pDependencies,
                                           std::size_t numDependencies, const void* symbol,
                                           const void* src, std::size_t count, std::size_t offset,
                                           cudaMemcpyKind kind) {
  return add_to_graph(
      pGraphNode, graph, pDependencies, numDependencies,
      gpusim::linear_copy(gpusim::variable_named(symbol) + offset, src, count, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol,
                                                 const void* src, std::size_t count,
                                                 std::size_t offset, cudaMemcpyKind kind) {
  return set_in_graph(
      node, gpusim::linear_copy(gpusim::variable_named(symbol) + offset, src, count, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t hGraphExec,
                                                     cudaGraphNode_t node, const void* symbol,
                                                     const void* src, std::size_t count,
                                                     std::size_t offset, cudaMemcpyKind kind) {
  return set_in_executable(
      hGraphExec, node,
      gpusim::linear_copy(gpusim::variable_named(symbol) + offset, src, count, kind));
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                             const cudaGraphNode_t* pDependencies,
                                             std::size_t numDependencies, void* dst,
                                             const void* symbol, std::size_t count,
                                             std::size_t offset, cudaMemcpyKind kind) {
  return add_to_graph(
      pGraphNode, graph, pDependencies, numDependencies,
      gpusim::linear_copy(dst, gpusim::variable_named(symbol) + offset, count, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* dst,
                                                   const void* symbol, std::size_t count,
                                                   std::size_t offset, cudaMemcpyKind kind) {
  return set_in_graph(
      node, gpusim::linear_copy(dst, gpusim::variable_named(symbol) + offset, count, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t hGraphExec,
                                                       cudaGraphNode_t node, void* dst,
                                                       const void* symbol, std::size_t count,
                                                       std::size_t offset, cudaMemcpyKind kind) {
  return set_in_executable(
      hGraphExec, node,
      gpusim::linear_copy(dst, gpusim::variable_named(symbol) + offset, count, kind));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t* pDependencies,
                                   std::size_t numDependencies,
                                   const cudaMemsetParams* pNodeParams) {
  return add_to_graph(pGraphNode, graph, pDependencies, numDependencies, *pNodeParams);
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node,
                                         const cudaMemsetParams* pNodeParams) {
  return set_in_graph(node, *pNodeParams);
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                             const cudaMemsetParams* pNodeParams) {
  return set_in_executable(hGraphExec, node, *pNodeParams);
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* pNodeParams) {
  return get_from_node<gpusim::Fill>(node, pNodeParams, [](const auto& kept) {
    return cudaMemsetParams{
        gpusim::as_pointer(kept.to.start),      kept.to.pitch,   kept.value, kept.element_bytes,
        kept.extent.width / kept.element_bytes, kept.extent.rows};
  });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                 const cudaGraphNode_t* pDependencies, std::size_t numDependencies,
                                 const cudaHostNodeParams* pNodeParams) {
  return add_to_graph(pGraphNode, graph, pDependencies, numDependencies, *pNodeParams);
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node,
                                       const cudaHostNodeParams* pNodeParams) {
  return set_in_graph(node, *pNodeParams);
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                           const cudaHostNodeParams* pNodeParams) {
  return set_in_executable(hGraphExec, node, *pNodeParams);
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* pNodeParams) {
  return get_from_node<gpusim::HostCall>(node, pNodeParams, [](const auto& kept) {
    return cudaHostNodeParams{kept.function, kept.argument};
  });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                        const cudaGraphNode_t* pDependencies,
                                        std::size_t numDependencies, cudaEvent_t event) {
  return add_to_graph(pGraphNode, graph, pDependencies, numDependencies,
                      gpusim::EventUse{gpusim::record_task, event});
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set_in_graph(node, gpusim::EventUse{gpusim::record_task, event});
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return set_in_executable(hGraphExec, node, gpusim::EventUse{gpusim::record_task, event});
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event_out) {
  return get_from_node<cudaEvent_t>(node, event_out);
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                      const cudaGraphNode_t* pDependencies,
                                      std::size_t numDependencies, cudaEvent_t event) {
  return add_to_graph(pGraphNode, graph, pDependencies, numDependencies,
                      gpusim::EventUse{gpusim::wait_task, event});
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set_in_graph(node, gpusim::EventUse{gpusim::wait_task, event});
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return set_in_executable(hGraphExec, node, gpusim::EventUse{gpusim::wait_task, event});
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event_out) {
  return get_from_node<cudaEvent_t>(node, event_out);
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                       const cudaGraphNode_t* pDependencies,
                                       std::size_t numDependencies, cudaGraph_t childGraph) {
  return add_to_graph(pGraphNode, graph, pDependencies, numDependencies, childGraph);
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                                 cudaGraph_t childGraph) {
  return set_in_executable(hGraphExec, node, childGraph);
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* pGraph) {
  return gpusim::if_exists(node, [&] {
    return node->task.kind == gpusim::TaskKind::child_graph
               ? gpusim::give(pGraph, node->task.graphs[0].get())
               : gpusim::fail(cudaErrorInvalidValue);
  });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                  const cudaGraphNode_t* pDependencies,
                                  std::size_t numDependencies) {
  return add_to_graph(pGraphNode, graph, pDependencies, numDependencies,
                      gpusim::Task{gpusim::TaskKind::empty});
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                     const cudaGraphNode_t* pDependencies,
                                     std::size_t numDependencies,
                                     cudaMemAllocNodeParams* nodeParams) {
  return add_to_graph(pGraphNode, graph, pDependencies, numDependencies,
                      gpusim::allocation_in_graph(*nodeParams));
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                           cudaMemAllocNodeParams* params_out) {
  return get_from_node<gpusim::Region*>(node, params_out, [](const gpusim::Region* kept) {
    return cudaMemAllocNodeParams{
        .poolProps = {.allocType = cudaMemAllocationTypePinned,
                      .location = {cudaMemLocationTypeDevice, kept->device}},
        .bytesize = kept->bytes,
        .dptr = gpusim::as_pointer(kept->start)};
  });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                    const cudaGraphNode_t* pDependencies,
                                    std::size_t numDependencies, void* dptr) {
  return add_to_graph(pGraphNode, graph, pDependencies, numDependencies,
                      gpusim::deallocation_task(gpusim::address_of(dptr)));
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* dptr_out) {
  return get_from_node<gpusim::Address>(node, static_cast<gpusim::Address*>(dptr_out));
}

#if CUDART_VERSION >= 12020
cudaError_t cudaGraphAddNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                             const cudaGraphNode_t* pDependencies,
                             GPUSIM_EDGES_IN std::size_t numDependencies,
                             cudaGraphNodeParams* nodeParams) {
  return add_to_graph(pGraphNode, graph, pDependencies, numDependencies,
                      gpusim::any_task_of(*nodeParams));
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* nodeParams) {
  return set_in_graph(node, gpusim::any_task_of(*nodeParams));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t graphExec, cudaGraphNode_t node,
                                       cudaGraphNodeParams* nodeParams) {
  return set_in_executable(graphExec, node, gpusim::any_task_of(*nodeParams));
}
#endif

#if CUDART_VERSION >= 12030
cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* pHandle_out,
                                             cudaGraph_t graph, unsigned defaultLaunchValue,
                                             unsigned flags) {
  return gpusim::if_exists(graph, [&] {
    const bool resets = (flags & cudaGraphCondAssignDefault) != 0;
    return gpusim::give(
        pHandle_out,
        gpusim::add_condition(*graph, resets ? std::optional(defaultLaunchValue) : std::nullopt));
  });
}
#endif

}  // extern "C"
