// What the calls for graphs share.
#pragma once

#include "gpusim/cudart/cudart.hpp"
#include "gpusim/runtime/graphs.hpp"

// CUDA 13 added a parameter for the kinds of edges. Every edge is a full dependence here.
#if CUDART_VERSION >= 13000
#define GPUSIM_EDGES_IN const cudaGraphEdgeData*,
#define GPUSIM_EDGES_OUT cudaGraphEdgeData*,
#else
#define GPUSIM_EDGES_IN
#define GPUSIM_EDGES_OUT
#endif

namespace gpusim {

// Calls `action` if the graph, node or executable graph exists.
template <typename Action>
cudaError_t if_exists(const void* handle, Action action) {
  const Call guard;
  return GraphObject::exists(handle) ? action() : fail(cudaErrorInvalidValue);
}

// Nothing unless they are different nodes of the graph.
std::optional<Nodes> nodes_in(cudaGraph_t graph, const cudaGraphNode_t* nodes, std::size_t count);

}  // namespace gpusim
