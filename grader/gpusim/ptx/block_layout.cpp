// The order is a weak topological one (Bourdoncle, 1993). The strongly connected components of the
// flow graph are sorted topologically. A component with a cycle is a loop: its header comes first,
// and the rest is ordered in the same way. A new block ends each loop. Every jump to the header
// from inside goes there, so lanes that `continue` wait for the rest of the iteration.
#include "gpusim/ptx/block_layout.hpp"

#include "gpusim/ptx/flow_graph.hpp"

namespace gpusim::ptx {
namespace {

class Layout {
 public:
  explicit Layout(std::vector<BasicBlock> blocks)
      : blocks_(std::move(blocks)), visit_(blocks_.size()), loop_end_(blocks_.size(), -1) {
    order_from({0});
  }

  std::vector<Instruction> apply(std::vector<Instruction>& old) {
    std::vector<int> rank(blocks_.size());
    for (std::size_t i = 0; i < order_.size(); ++i) {
      rank[order_[i]] = static_cast<int>(i);
    }
    std::vector<Instruction> instructions;
    std::vector<int> start(blocks_.size());
    for (const int number : order_) {
      const BasicBlock& block = blocks_[number];
      const auto forward = [&](int to) { return rank[to] <= rank[number] ? loop_end_[to] : to; };
      start[number] = static_cast<int>(instructions.size());
      if (block.first == block.end) {
        instructions.push_back({.flow = Flow::back_edge,
                                .target = block.jumps_to,
                                .location = instructions.back().location});
        continue;
      }
      std::move(old.begin() + block.first, old.begin() + block.end,
                std::back_inserter(instructions));
      if (block.jumps_to >= 0) {
        instructions.back().target = forward(block.jumps_to);
      }
      if (block.falls_to >= 0 && rank[forward(block.falls_to)] != rank[number] + 1) {
        instructions.push_back({.flow = Flow::branch,
                                .target = forward(block.falls_to),
                                .location = instructions.back().location});
      }
    }
    for (Instruction& instruction : instructions) {
      instruction.target = instruction.target < 0 ? -1 : start[instruction.target];
    }
    return instructions;
  }

 private:
  static constexpr int finished = std::numeric_limits<int>::max();

  // Tarjan's algorithm. It gives the components last first, each with its header at the end.
  int find_components(int number, std::vector<std::vector<int>>& components) {
    int earliest = visit_[number] = ++visits_;
    stack_.push_back(number);
    for (const int next : {blocks_[number].jumps_to, blocks_[number].falls_to}) {
      if (next >= 0) {
        earliest = std::min(earliest,
                            visit_[next] == 0 ? find_components(next, components) : visit_[next]);
      }
    }
    if (earliest == visit_[number]) {
      std::vector<int>& component = components.emplace_back();
      while (component.empty() || component.back() != number) {
        component.push_back(stack_.back());
        visit_[stack_.back()] = finished;
        stack_.pop_back();
      }
    }
    return earliest;
  }

  // Of the blocks that can be reached from these, and are not marked as visited.
  void order_from(std::initializer_list<int> entries) {
    std::vector<std::vector<int>> components;
    for (const int entry : entries) {
      if (entry >= 0 && visit_[entry] == 0) {
        find_components(entry, components);
      }
    }
    for (auto component = components.rbegin(); component != components.rend(); ++component) {
      const int header = component->back();
      const BasicBlock block = blocks_[header];
      order_.push_back(header);
      if (component->size() > 1 || block.jumps_to == header) {
        component->pop_back();
        for (const int member : *component) {
          visit_[member] = 0;
        }
        order_from({block.jumps_to, block.falls_to});
        order_.push_back(loop_end_[header] = static_cast<int>(blocks_.size()));
        blocks_.push_back({.jumps_to = header});
      }
    }
  }

  std::vector<BasicBlock> blocks_;
  std::vector<int> visit_;
  std::vector<int> loop_end_;  // By header.
  std::vector<int> stack_;
  std::vector<int> order_;
  int visits_ = 0;
};

}  // namespace

void lay_out_blocks(std::vector<Instruction>& instructions) {
  instructions = Layout(basic_blocks_of(instructions)).apply(instructions);
}

}  // namespace gpusim::ptx
