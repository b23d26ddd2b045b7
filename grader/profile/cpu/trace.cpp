#include "profile/cpu/trace.hpp"

namespace forkjoin::cpu {

Trace trace_of(const Recording& recording, const ProgramCode& code) {
  constexpr std::size_t shortest_burst = 150;
  constexpr std::uint64_t red_zone = 128;
  constexpr std::uint64_t largest_frame = 32 << 10;
  Trace trace;
  for (const RecordedBurst& recorded : recording.bursts) {
    if (recorded.length < shortest_burst) {
      continue;
    }
    TraceBurst& burst = trace.emplace_back(recorded.call, recorded.thread);
    for (std::size_t i = 0; i < recorded.length; ++i) {
      const RecordedStep& next = recorded.steps[i];
      TraceStep& step = burst.steps.emplace_back(next.place, code.instruction(next.place));
      if (step.instruction != nullptr && step.instruction->memory &&
          step.instruction->memory->is_known) {
        step.address =
            step.instruction->memory->address(next.registers, recording.header.load_address);
        step.is_on_stack = step.address + red_zone - next.registers[stack_pointer] < largest_frame;
      }
    }
  }
  mark_line_use(trace);
  mark_mispredictions(trace);
  mark_false_sharing(trace);
  return trace;
}

std::uint64_t bytes_in_line(const TraceStep& step) {
  const int bytes = step.instruction->memory->bytes;
  const std::uint64_t ones = bytes >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << bytes) - 1;
  return ones << (step.address % line_bytes);
}

}  // namespace forkjoin::cpu
