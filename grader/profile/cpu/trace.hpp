// The bursts of a recording, as instructions with the addresses that they used.
#pragma once

#include "profile/cpu/program_code.hpp"

namespace forkjoin::cpu {

constexpr std::uint64_t line_bytes = 64;  // Of a cache line.

// How an access that misses the L1 cache came to its cache line.
enum class LineUse : std::uint8_t {
  none,       // The line is in the L1 cache.
  streamed,   // Most of the line is used.
  strided,    // Little of it is, and the instruction moves on by a constant step.
  scattered,  // Little of it is, and the step varies.
};

struct TraceStep {
  CodePlace place = 0;
  const Instruction* instruction = nullptr;  // Null inside a shared library.
  std::uint64_t address = 0;                 // 0 if there is none, or it is not known.
  bool is_on_stack = false;

  // From mark_line_use().
  LineUse line_use = LineUse::none;
  double footprint = 0;      // Bytes, of the range that its instruction moves over.
  bool leaves_gaps = false;  // Its burst uses at most half of the line.
  std::int64_t stride = 0;   // From its instruction's last address.

  bool is_mispredicted = false;    // From mark_mispredictions().
  bool is_falsely_shared = false;  // From mark_false_sharing().
};

struct TraceBurst {
  std::uint32_t call = 0;
  std::uint32_t thread = 0;
  std::vector<TraceStep> steps;

  // The steps before this one only show what is in the cache.
  std::size_t warm_start() const { return steps.size() / 2; }
};

using Trace = std::vector<TraceBurst>;

// Without the bursts that are too short to judge. Each step has all its marks.
Trace trace_of(const Recording& recording, const ProgramCode& code);

void mark_line_use(Trace& trace);
void mark_mispredictions(Trace& trace);
void mark_false_sharing(Trace& trace);

// A bit for each byte of its cache line that the step uses.
std::uint64_t bytes_in_line(const TraceStep& step);

}  // namespace forkjoin::cpu
