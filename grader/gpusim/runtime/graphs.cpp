#include "gpusim/runtime/graphs.hpp"

#include <unordered_set>

#include "gpusim/runtime/device.hpp"

namespace gpusim {
namespace {

std::unordered_set<const void*>& graph_objects() {
  static auto* const all = new std::unordered_set<const void*>;
  return *all;
}

std::deque<GraphCondition>& graph_conditions() {
  static auto* const all = new std::deque<GraphCondition>;
  return *all;
}

}  // namespace

GraphObject::GraphObject() {
  graph_objects().insert(this);
}

GraphObject::~GraphObject() {
  graph_objects().erase(this);
}

bool GraphObject::exists(const void* handle) {
  return graph_objects().contains(handle);
}

CUgraphNode_st& add_node(CUgraph_st& graph, Task task, Nodes dependencies) {
  CUgraphNode_st& node = *graph.nodes.emplace_back(std::make_unique<CUgraphNode_st>());
  node.graph = &graph;
  node.dependencies = std::move(dependencies);
  set_task(node, std::move(task));
  return node;
}

void set_task(CUgraphNode_st& node, Task task) {
  node.task = std::move(task);
  node.site = device().sites.on_host();
  node.device = current_device;
}

void remove_node(CUgraphNode_st& node) {
  for (CUgraphNode_st* dependent : dependents_of(node)) {
    std::erase(dependent->dependencies, &node);
  }
  auto& nodes = node.graph->nodes;
  nodes.erase(std::ranges::find(nodes, &node, &std::unique_ptr<CUgraphNode_st>::get));
}

Nodes dependents_of(const CUgraphNode_st& node) {
  Nodes dependents;
  for (const auto& other : node.graph->nodes) {
    if (std::ranges::count(other->dependencies, &node) != 0) {
      dependents.push_back(other.get());
    }
  }
  return dependents;
}

std::unique_ptr<CUgraph_st> clone_of(const CUgraph_st& graph) {
  auto clone = std::make_unique<CUgraph_st>();
  clone->conditions = graph.conditions;
  clone->is_nested = graph.is_nested;
  std::unordered_map<const CUgraphNode_st*, CUgraphNode_st*> copies;
  for (const auto& node : graph.nodes) {
    CUgraphNode_st& copy = *clone->nodes.emplace_back(std::make_unique<CUgraphNode_st>());
    copy.graph = clone.get();
    copy.task = node->task;
    copy.site = node->site;
    copy.device = node->device;
    copy.original = node.get();
    for (std::shared_ptr<CUgraph_st>& nested : copy.task.graphs) {
      nested = clone_of(*nested);
    }
    copies[node.get()] = &copy;
  }
  for (const auto& copy : clone->nodes) {
    for (const CUgraphNode_st* dependency : copy->original->dependencies) {
      copy->dependencies.push_back(copies.at(dependency));
    }
  }
  return clone;
}

Task child_task(const CUgraph_st& graph) {
  Task task{.kind = TaskKind::child_graph};
  task.graphs.emplace_back(clone_of(graph))->is_nested = true;
  return task;
}

CUgraphNode_st* find_in_clone(const CUgraph_st& clone, const CUgraphNode_st* original) {
  for (const auto& node : clone.nodes) {
    if (node->original == original) {
      return node.get();
    }
    for (const std::shared_ptr<CUgraph_st>& nested : node->task.graphs) {
      if (CUgraphNode_st* found = find_in_clone(*nested, original)) {
        return found;
      }
    }
  }
  return nullptr;
}

Nodes in_order(const CUgraph_st& graph) {
  std::unordered_map<const CUgraphNode_st*, Nodes> dependents;
  std::unordered_map<const CUgraphNode_st*, std::size_t> unmet;
  Nodes order;
  for (const auto& node : graph.nodes) {
    unmet[node.get()] = node->dependencies.size();
    for (const CUgraphNode_st* dependency : node->dependencies) {
      dependents[dependency].push_back(node.get());
    }
    if (node->dependencies.empty()) {
      order.push_back(node.get());
    }
  }
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (CUgraphNode_st* dependent : dependents[order[i]]) {
      if (--unmet[dependent] == 0) {
        order.push_back(dependent);
      }
    }
  }
  return order;
}

std::string dot_text_of(const CUgraph_st& graph) {
  constexpr std::array<const char*, 14> kinds = {
      "kernel",       "memcpy", "memset", "host",       "child graph", "empty", "event wait",
      "event record", "",       "",       "allocation", "free",        "",      "conditional"};
  std::unordered_map<const CUgraphNode_st*, std::string> names;
  for (const auto& node : graph.nodes) {
    names.emplace(node.get(), "\"" + std::to_string(names.size()) + ": " +
                                  kinds.at(static_cast<std::size_t>(node->task.kind)) + "\"");
  }
  std::string text = "digraph {\n";
  for (const auto& node : graph.nodes) {
    text += "  " + names[node.get()] + ";\n";
    for (const CUgraphNode_st* dependency : node->dependencies) {
      text += "  " + names[dependency] + " -> " + names[node.get()] + ";\n";
    }
  }
  return text + "}\n";
}

std::uint64_t add_condition(CUgraph_st& graph, std::optional<unsigned> at_launch) {
  graph_conditions().push_back({.at_launch = at_launch});
  return graph.conditions.emplace_back(graph_conditions().size());
}

GraphCondition* condition_named(std::uint64_t handle) {
  return handle - 1 < graph_conditions().size() ? &graph_conditions()[handle - 1] : nullptr;
}

}  // namespace gpusim
