// Linear scan. A register is live from the first to the last instruction at which any path may
// still need it. Predicates are kept apart, since their lanes share one word. An instruction's
// outputs never take the place of other registers that it reads.
#include "gpusim/ptx/register_allocation.hpp"

#include "gpusim/ptx/flow_graph.hpp"

namespace gpusim::ptx {
namespace {

struct Interval {
  int first = std::numeric_limits<int>::max();
  int last = -1;

  void include(int point) {
    first = std::min(first, point);
    last = std::max(last, point);
  }
};

template <typename Visit>
void for_each_read(Instruction& instruction, Visit visit) {
  for (Operand& input : instruction.inputs) {
    if (input >= 0) {
      visit(input);
    }
  }
  if (instruction.guard >= 0) {
    visit(instruction.guard);
  }
}

// What each block does with each register.
struct Uses {
  std::vector<Interval> intervals;
  std::vector<std::vector<int>> read_first;  // The blocks that read it before they overwrite it.
  std::vector<std::vector<int>> overwritten;
};

Uses uses_of(Code& code, const std::vector<BasicBlock>& blocks, std::size_t registers) {
  Uses uses{std::vector<Interval>(registers), std::vector<std::vector<int>>(registers),
            std::vector<std::vector<int>>(registers)};
  for (int number = 0; number < std::ssize(blocks); ++number) {
    const auto has = [&](const std::vector<int>& list) {
      return !list.empty() && list.back() == number;
    };
    for (int i = blocks[number].first; i < blocks[number].end; ++i) {
      Instruction& instruction = code.instructions[i];
      for_each_read(instruction, [&](Operand input) {
        uses.intervals[input].include(i);
        if (!has(uses.overwritten[input]) && !has(uses.read_first[input])) {
          uses.read_first[input].push_back(number);
        }
      });
      for (const Operand output : instruction.outputs) {
        uses.intervals[output].include(i);
        if (instruction.guard == no_operand) {
          uses.overwritten[output].push_back(number);
        }
      }
    }
  }
  return uses;
}

// Follows each register back from its reads. Gives those that are live at the function's entry.
std::vector<Operand> extend_by_liveness(Uses& uses, const std::vector<BasicBlock>& blocks) {
  std::vector<std::vector<int>> predecessors(blocks.size());
  for (int number = 0; number < std::ssize(blocks); ++number) {
    for (const int next : {blocks[number].jumps_to, blocks[number].falls_to}) {
      if (next >= 0) {
        predecessors[next].push_back(number);
      }
    }
  }
  std::vector<Operand> unset;
  std::vector<Operand> live_at_start(blocks.size(), -1);
  for (Operand operand = 0; operand < std::ssize(uses.intervals); ++operand) {
    for (std::vector<int>& work = uses.read_first[operand]; !work.empty();) {
      const int number = work.back();
      work.pop_back();
      if (std::exchange(live_at_start[number], operand) == operand) {
        continue;
      }
      uses.intervals[operand].include(blocks[number].first);
      for (const int earlier : predecessors[number]) {
        uses.intervals[operand].include(blocks[earlier].end - 1);
        if (!std::ranges::binary_search(uses.overwritten[operand], earlier)) {
          work.push_back(earlier);
        }
      }
    }
    if (live_at_start[0] == operand) {
      unset.push_back(operand);
    }
  }
  return unset;
}

std::vector<Operand> assign_places(const std::vector<Interval>& intervals,
                                   const std::vector<bool>& is_predicate, Code& code) {
  std::vector<std::vector<Operand>> starting(code.instructions.size());
  std::vector<std::vector<Operand>> ending(code.instructions.size());
  for (Operand operand = 0; operand < std::ssize(intervals); ++operand) {
    if (intervals[operand].last >= 0) {
      starting[intervals[operand].first].push_back(operand);
      ending[intervals[operand].last].push_back(operand);
    }
  }
  std::vector<Operand> places(intervals.size());
  std::array<std::vector<Operand>, 2> vacant;
  for (std::size_t i = 0; i < starting.size(); ++i) {
    for (const Operand operand : starting[i]) {
      std::vector<Operand>& choices = vacant.at(is_predicate[operand] ? 1 : 0);
      if (choices.empty()) {
        choices.push_back(static_cast<Operand>(code.registers++));
      }
      places[operand] = choices.back();
      choices.pop_back();
    }
    for (const Operand operand : ending[i]) {
      vacant.at(is_predicate[operand] ? 1 : 0).push_back(places[operand]);
    }
  }
  return places;
}

}  // namespace

void allocate_registers(Code& code, const std::vector<bool>& is_predicate) {
  const std::vector<BasicBlock> blocks = basic_blocks_of(code.instructions);
  Uses uses = uses_of(code, blocks, is_predicate.size());
  code.unset_registers = extend_by_liveness(uses, blocks);
  const std::vector<Operand> places = assign_places(uses.intervals, is_predicate, code);
  const auto renumber = [&](Operand& operand) { operand = places[operand]; };
  std::ranges::for_each(code.unset_registers, renumber);
  for (Instruction& instruction : code.instructions) {
    for_each_read(instruction, renumber);
    std::ranges::for_each(instruction.outputs, renumber);
    if (instruction.computation.function != nullptr) {
      instruction.operands.fill(instruction.outputs[0]);
      std::ranges::copy(instruction.inputs, instruction.operands.begin() + 1);
    }
  }
}

}  // namespace gpusim::ptx
