// The basic blocks of a function.
#pragma once

#include "gpusim/ptx/code.hpp"

namespace gpusim::ptx {

struct BasicBlock {
  int first = 0;
  int end = 0;
  int jumps_to = -1;  // Numbers of blocks, or -1.
  int falls_to = -1;
};

// In the order of the instructions, the last of which must not fall through.
inline std::vector<BasicBlock> basic_blocks_of(const std::vector<Instruction>& instructions) {
  const int count = static_cast<int>(instructions.size());
  std::vector<int> block_at(count + 1, -1);
  block_at[0] = 0;
  for (int i = 0; i < count; ++i) {
    if (instructions[i].target >= 0) {
      block_at[instructions[i].target] = 0;
    }
    if (instructions[i].target >= 0 || instructions[i].flow == Flow::leave) {
      block_at[i + 1] = 0;
    }
  }
  std::vector<BasicBlock> blocks;
  for (int i = 0; i < count; ++i) {
    if (block_at[i] == 0) {
      block_at[i] = static_cast<int>(blocks.size());
      blocks.push_back({.first = i});
    }
    blocks.back().end = i + 1;
  }
  for (BasicBlock& block : blocks) {
    const Instruction& last = instructions[block.end - 1];
    const bool goes_elsewhere = last.target >= 0 || last.flow == Flow::leave;
    block.jumps_to = last.target >= 0 ? block_at[last.target] : -1;
    block.falls_to = goes_elsewhere && last.guard == no_operand ? -1 : block_at[block.end];
  }
  return blocks;
}

}  // namespace gpusim::ptx
