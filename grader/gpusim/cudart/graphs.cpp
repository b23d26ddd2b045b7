// The calls for the structure of a graph, and for executable graphs.
#include "gpusim/cudart/graphs.hpp"

#include <cstdio>

namespace gpusim {
namespace {

// With no array, it gives only the count.
cudaError_t give_nodes(const Nodes& nodes, cudaGraphNode_t* array, std::size_t* count) {
  for (std::size_t i = 0; array != nullptr && i < *count; ++i) {
    array[i] = i < nodes.size() ? nodes[i] : nullptr;
  }
  return give(count, array == nullptr ? nodes.size() : std::min(*count, nodes.size()));
}

cudaError_t give_nodes_of(cudaGraph_t graph, bool only_roots, cudaGraphNode_t* array,
                          std::size_t* count) {
  return if_exists(graph, [&] {
    Nodes nodes;
    for (const auto& node : graph->nodes) {
      if (!only_roots || node->dependencies.empty()) {
        nodes.push_back(node.get());
      }
    }
    return give_nodes(nodes, array, count);
  });
}

cudaError_t change_edges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                         std::size_t count, bool adds) {
  const Call guard;
  for (std::size_t i = 0; i < count; ++i) {
    const std::array ends = {from[i], to[i]};
    if (!nodes_in(graph, ends.data(), 2) ||
        (std::ranges::count(to[i]->dependencies, from[i]) == 0) != adds) {
      return fail(cudaErrorInvalidValue);
    }
    if (adds) {
      to[i]->dependencies.push_back(from[i]);
    } else {
      std::erase(to[i]->dependencies, from[i]);
    }
  }
  return cudaSuccess;
}

bool has_no_cycle(const CUgraph_st& graph) {
  return in_order(graph).size() == graph.nodes.size() &&
         std::ranges::all_of(graph.nodes, [](const auto& node) {
           return std::ranges::all_of(node->task.graphs,
                                      [](const auto& nested) { return has_no_cycle(*nested); });
         });
}

// Nodes are paired in the order in which they were added.
cudaGraphExecUpdateResultInfo compare_for_update(const CUgraph_st& old, const CUgraph_st& next) {
  if (old.nodes.size() != next.nodes.size()) {
    return {cudaGraphExecUpdateErrorTopologyChanged};
  }
  std::unordered_map<cudaGraphNode_t, cudaGraphNode_t> partners;
  for (std::size_t i = 0; i < old.nodes.size(); ++i) {
    partners[next.nodes[i].get()] = old.nodes[i].get();
  }
  for (const auto& node : next.nodes) {
    const CUgraphNode_st& partner = *partners[node.get()];
    if (!std::ranges::equal(partner.dependencies, node->dependencies, {}, {},
                            [&](cudaGraphNode_t one) { return partners[one]; })) {
      return {cudaGraphExecUpdateErrorTopologyChanged, node.get()};
    }
    if (partner.task.kind != node->task.kind ||
        partner.task.graphs.size() != node->task.graphs.size()) {
      return {cudaGraphExecUpdateErrorNodeTypeChanged, node.get()};
    }
    for (std::size_t i = 0; i < partner.task.graphs.size(); ++i) {
      const auto nested = compare_for_update(*partner.task.graphs[i], *node->task.graphs[i]);
      if (nested.result != cudaGraphExecUpdateSuccess) {
        return nested;
      }
    }
  }
  return {cudaGraphExecUpdateSuccess};
}

// The executable's nodes keep the names that they had when it was instantiated.
void update_tasks(CUgraph_st& old, const CUgraph_st& next) {
  old.conditions = next.conditions;
  for (std::size_t i = 0; i < old.nodes.size(); ++i) {
    CUgraphNode_st& node = *old.nodes[i];
    const CUgraphNode_st& source = *next.nodes[i];
    node.task.run = source.task.run;
    node.task.parameters = source.task.parameters;
    node.site = source.site;
    for (std::size_t nested = 0; nested < node.task.graphs.size(); ++nested) {
      update_tasks(*node.task.graphs[nested], *source.task.graphs[nested]);
    }
  }
}

// Gives the executable's copy of the node to `action`.
template <typename Action>
cudaError_t with_copy_of(cudaGraphExec_t executable, cudaGraphNode_t node, Action action) {
  return if_exists(executable, [&] {
    cudaGraphNode_t copy = find_in_clone(*executable->graph, node);
    return copy != nullptr && copy->task.kind <= TaskKind::fill ? action(*copy)
                                                                : fail(cudaErrorInvalidValue);
  });
}

}  // namespace

std::optional<Nodes> nodes_in(cudaGraph_t graph, const cudaGraphNode_t* nodes, std::size_t count) {
  if (!GraphObject::exists(graph) || (nodes == nullptr && count > 0)) {
    return std::nullopt;
  }
  Nodes found;
  for (cudaGraphNode_t node : std::span(nodes, count)) {
    if (!GraphObject::exists(node) || node->graph != graph ||
        std::ranges::count(found, node) != 0) {
      return std::nullopt;
    }
    found.push_back(node);
  }
  return found;
}

}  // namespace gpusim

using gpusim::give;
using gpusim::if_exists;

extern "C" {

cudaError_t cudaGraphCreate(cudaGraph_t* pGraph, unsigned flags) {
  const gpusim::Call guard;
  if (pGraph == nullptr || flags != 0) {
    return gpusim::fail(cudaErrorInvalidValue);
  }
  *pGraph = new CUgraph_st;
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return if_exists(graph, [&] {
    if (graph->is_nested || graph->is_being_captured) {
      return gpusim::fail(graph->is_nested ? cudaErrorInvalidValue : cudaErrorIllegalState);
    }
    delete graph;
    return cudaSuccess;
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* pGraphClone, cudaGraph_t originalGraph) {
  return if_exists(originalGraph, [&] {
    *pGraphClone = gpusim::clone_of(*originalGraph).release();
    (*pGraphClone)->is_nested = false;
    return cudaSuccess;
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* pNode, cudaGraphNode_t originalNode,
                                     cudaGraph_t clonedGraph) {
  return if_exists(clonedGraph, [&] {
    *pNode = gpusim::find_in_clone(*clonedGraph, originalNode);
    return *pNode != nullptr ? cudaSuccess : gpusim::fail(cudaErrorInvalidValue);
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return if_exists(node, [&] {
    if (node->graph->is_being_captured) {
      gpusim::unsupported("the removal of a node during a capture");
    }
    gpusim::remove_node(*node);
    return cudaSuccess;
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* pType) {
  return if_exists(node, [&] { return give(pType, node->task.kind); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, std::size_t* numNodes) {
  return gpusim::give_nodes_of(graph, false, nodes, numNodes);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* pRootNodes,
                                  std::size_t* pNumRootNodes) {
  return gpusim::give_nodes_of(graph, true, pRootNodes, pNumRootNodes);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              GPUSIM_EDGES_OUT std::size_t* numEdges) {
  return if_exists(graph, [&] {
    gpusim::Nodes sources;
    gpusim::Nodes targets;
    for (const auto& node : graph->nodes) {
      sources.insert(sources.end(), node->dependencies.begin(), node->dependencies.end());
      targets.resize(sources.size(), node.get());
    }
    std::size_t room = *numEdges;
    gpusim::give_nodes(sources, from, &room);
    return gpusim::give_nodes(targets, to, numEdges);
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* pDependencies,
                                         GPUSIM_EDGES_OUT std::size_t* pNumDependencies) {
  return if_exists(node, [&] {
    return gpusim::give_nodes(node->dependencies, pDependencies, pNumDependencies);
  });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* pDependentNodes,
                                           GPUSIM_EDGES_OUT std::size_t* pNumDependentNodes) {
  return if_exists(node, [&] {
    return gpusim::give_nodes(gpusim::dependents_of(*node), pDependentNodes, pNumDependentNodes);
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to,
                                     GPUSIM_EDGES_IN std::size_t numDependencies) {
  return gpusim::change_edges(graph, from, to, numDependencies, true);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to,
                                        GPUSIM_EDGES_IN std::size_t numDependencies) {
  return gpusim::change_edges(graph, from, to, numDependencies, false);
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned /*flags*/) {
  return if_exists(graph, [&] {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path, "w"), std::fclose);
    return file && std::fputs(gpusim::dot_text_of(*graph).c_str(), file.get()) >= 0
               ? cudaSuccess
               : gpusim::fail(cudaErrorOperatingSystem);
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                 unsigned long long flags) {
  return if_exists(graph, [&] {
    if (!gpusim::has_no_cycle(*graph)) {
      return gpusim::fail(cudaErrorInvalidValue);
    }
    *pGraphExec = new CUgraphExec_st;
    (*pGraphExec)->graph = gpusim::clone_of(*graph);
    (*pGraphExec)->flags = flags;
    (*pGraphExec)->frees_on_launch = (flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0;
    return cudaSuccess;
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(pGraphExec, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* instantiateParams) {
  const cudaError_t error = cudaGraphInstantiate(pGraphExec, graph, instantiateParams->flags);
  instantiateParams->errNode_out = nullptr;
  instantiateParams->result_out =
      error == cudaSuccess ? cudaGraphInstantiateSuccess : cudaGraphInstantiateError;
  return error;
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t graphExec, unsigned long long* flags) {
  return if_exists(graphExec, [&] { return give(flags, graphExec->flags); });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t hGraphExec, cudaGraph_t hGraph,
                                cudaGraphExecUpdateResultInfo* resultInfo) {
  const gpusim::Call guard;
  if (!gpusim::GraphObject::exists(hGraphExec) || !gpusim::GraphObject::exists(hGraph)) {
    return gpusim::fail(cudaErrorInvalidValue);
  }
  const auto comparison = gpusim::compare_for_update(*hGraphExec->graph, *hGraph);
  give(resultInfo, comparison);
  if (comparison.result != cudaGraphExecUpdateSuccess) {
    return gpusim::fail(cudaErrorGraphExecUpdateFailure);
  }
  gpusim::update_tasks(*hGraphExec->graph, *hGraph);
  return cudaSuccess;
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t hGraphExec, cudaGraphNode_t hNode,
                                    unsigned isEnabled) {
  return gpusim::with_copy_of(
      hGraphExec, hNode, [&](CUgraphNode_st& copy) { return give(&copy.is_enabled, isEnabled); });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t hGraphExec, cudaGraphNode_t hNode,
                                    unsigned* isEnabled) {
  return gpusim::with_copy_of(
      hGraphExec, hNode, [&](CUgraphNode_st& copy) { return give(isEnabled, copy.is_enabled); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
  return gpusim::launch_graph(graphExec, stream);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
  return if_exists(graphExec, [&] {
    delete graphExec;
    return cudaSuccess;
  });
}

}  // extern "C"
