// Graphs of tasks, and their launches.
#pragma once

#include <optional>

#include "gpusim/runtime/tasks.hpp"

namespace gpusim {

// An object to which the program holds a pointer that may have become invalid.
class GraphObject {
 public:
  GraphObject();
  GraphObject(const GraphObject&) = delete;
  GraphObject& operator=(const GraphObject&) = delete;
  ~GraphObject();

  static bool exists(const void* handle);
};

// What decides which body of a conditional node runs. Kernels set it.
struct GraphCondition {
  unsigned value = 0;
  std::optional<unsigned> at_launch;
  std::vector<CUgraph_st*> bodies;  // Of its node, for the program to read.
};

// The parameters of a conditional node.
struct Conditional {
  enum class Kind : std::uint8_t { if_else, loop, selection };  // As cudaGraphConditionalNodeType.

  Kind kind = Kind::if_else;
  std::uint64_t condition = 0;
};

}  // namespace gpusim

struct CUgraphNode_st : gpusim::GraphObject {
  CUgraph_st* graph = nullptr;
  gpusim::Task task;
  gpusim::Site* site = nullptr;  // Where the task was made.
  int device = 0;
  std::vector<CUgraphNode_st*> dependencies;
  const CUgraphNode_st* original = nullptr;  // Of a clone. It may have been destroyed.
  bool is_enabled = true;
};

struct CUgraph_st : gpusim::GraphObject {
  std::vector<std::unique_ptr<CUgraphNode_st>> nodes;
  std::vector<std::uint64_t> conditions;
  bool is_being_captured = false;
  bool is_nested = false;  // A node owns it.
};

struct CUgraphExec_st : gpusim::GraphObject {
  std::unique_ptr<CUgraph_st> graph;
  unsigned long long flags = 0;
  bool frees_on_launch = false;
  gpusim::Clock after_last_launch;
};

namespace gpusim {

using Nodes = std::vector<CUgraphNode_st*>;

CUgraphNode_st& add_node(CUgraph_st& graph, Task task, Nodes dependencies);
void set_task(CUgraphNode_st& node, Task task);
void remove_node(CUgraphNode_st& node);
Nodes dependents_of(const CUgraphNode_st& node);

std::unique_ptr<CUgraph_st> clone_of(const CUgraph_st& graph);
Task child_task(const CUgraph_st& graph);

// It looks in nested graphs too. Null if there is none.
CUgraphNode_st* find_in_clone(const CUgraph_st& clone, const CUgraphNode_st* original);

// Each node comes after its dependencies. Those on or after a cycle are left out.
Nodes in_order(const CUgraph_st& graph);

// In the language of Graphviz. A nested graph is one node.
std::string dot_text_of(const CUgraph_st& graph);

std::uint64_t add_condition(CUgraph_st& graph, std::optional<unsigned> at_launch);
GraphCondition* condition_named(std::uint64_t handle);  // Null if there is none.

cudaError_t launch_graph(CUgraphExec_st* executable, cudaStream_t stream);

}  // namespace gpusim
