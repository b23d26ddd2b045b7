// The loop in which the answer spends most time, as the bursts saw it run.
#pragma once

#include "profile/cpu/diagnosis.hpp"

namespace forkjoin::cpu {

struct HotLoop {
  std::vector<CodePlace> places;  // In order. None if no burst ran the hottest code.
  InstructionMix mix;             // Of one iteration.
  double vector_bits = 0;         // 0 if most of its arithmetic is scalar.
};

HotLoop find_hot_loop(const Evidence& evidence, const ProgramCode& code);

// Its instructions, between their source lines.
std::vector<LoopRow> list_loop(const HotLoop& loop, const Evidence& evidence,
                               const ProgramCode& code, const Answer& answer);

std::vector<Figure> loop_figures(const HotLoop& loop);

// The loop as llvm-mca reads it.
std::string loop_assembly(const HotLoop& loop, const ProgramCode& code);

// The source lines that use a cache line with another thread, but other bytes of it.
ProfileTable false_sharing_table(const Trace& trace, const ProgramCode& code, const Answer& answer);

}  // namespace forkjoin::cpu
