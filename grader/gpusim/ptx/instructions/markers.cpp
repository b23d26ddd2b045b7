// The instructions that the source was given to keep what the optimiser would erase: see
// include/gpusim/checks.cuh. Each writes a register whose name says what it means.
#include "gpusim/ptx/instructions/families.hpp"
#include "gpusim/ptx/interpreter.hpp"
#include "gpusim/runtime/faults.hpp"

namespace gpusim::ptx {
namespace {

void report_index(Interpreter& machine, const Instruction& instruction, Mask lanes) {
  const unsigned lane = first_of(lanes);
  const auto index = static_cast<std::int64_t>(machine.read(instruction.inputs[0]).get(lane));
  const Bits extent = machine.read(instruction.inputs[1]).get(lane);
  machine.fail(
      index_out_of_bounds(std::to_string(index), "of " + std::to_string(extent) +
                                                     (extent == 1 ? " element" : " elements")),
      lane);
}

void count_loop_test(Interpreter& machine, const Instruction& instruction, Mask lanes) {
  const auto loop = static_cast<std::int64_t>(machine.read(instruction.inputs[0]).get(0));
  machine.has_counted_loops = true;
  for (const unsigned lane : LanesIn(loop != 0 ? lanes : 0)) {
    LoopCount& count = machine.loops[lane];
    const unsigned earlier = count.loop == std::abs(loop) && !count.has_left ? count.tests : 0;
    count = {std::abs(loop), earlier + (loop > 0 ? 1 : 0), loop < 0};
  }
}

}  // namespace

bool decode_marker(Decoder& decoder) {
  const std::string_view name = decoder.term_count() == 0 ? "" : decoder.term(0).name;
  if (name == "gpusim_index") {
    decoder.code().has_index_checks = true;
    decoder.emit(report_index, {}, decoder.inputs_from(1, u64));
  } else if (name == "gpusim_loop") {
    decoder.emit(count_loop_test, {}, decoder.inputs_from(1, u64));
  } else if (name == "gpusim_assembly") {
    decoder.note_inline_assembly();
  } else {
    return false;
  }
  return true;
}

}  // namespace gpusim::ptx
