// Shuffles, votes, matches and reductions. Each becomes two instructions: in the first, lanes leave
// their operands with the runtime and wait for the others, and in the second they take its answers.
#include "gpusim/ptx/instructions/families.hpp"
#include "gpusim/ptx/interpreter.hpp"
#include "gpusim/runtime/faults.hpp"
#include "gpusim/runtime/synchronisation.hpp"

namespace gpusim::ptx {
namespace {

void wait_for_warp(Warp& warp, Mask lanes) {
  join_warp_operation(warp, lanes);
  complete_warp_operations(warp);
}

// The inputs are the mask and then the value, which has this type.
void emit_arrival(Decoder& decoder, WarpOperation operation, Operand mask, Operand value,
                  Type type) {
  const auto action = [=](Interpreter& machine, const Instruction& instruction, Mask lanes) {
    const Register& masks = machine.read(instruction.inputs[0]);
    const Register& values = machine.read(instruction.inputs[1]);
    for (const unsigned lane : LanesIn(lanes)) {
      const Bits bits =
          type.is_predicate() ? values.truth() >> lane & 1 : type.extend(values.get(lane));
      machine.warp().operands[lane] = {
          operation, masks.low[lane], {bits, machine.origin_of(instruction.inputs[1], lane)}};
    }
    wait_for_warp(machine.warp(), lanes);
  };
  Instruction& arrival = decoder.emit(action, {}, {mask, value});
  arrival.flow = Flow::wait;
  arrival.addresses = 1;
}

void take_answers(Interpreter& machine, const Instruction& instruction, Mask lanes) {
  Register& result = machine.write(instruction.outputs[0]);
  const bool follows_undefined = !machine.line().is_in_library;
  for (const unsigned lane : LanesIn(lanes)) {
    const LaneValue& answer = machine.warp().answers[lane];
    result.set(lane, answer.bits);
    if (answer.origin != 0 &&
        (follows_undefined || machine.grid().origins.is_of_memory(answer.origin))) {
      machine.make_undefined(instruction.outputs[0], lane, answer.origin);
    }
  }
}

// `test` gets a lane's answer, and the living lanes of its mask.
void emit_test(Decoder& decoder, Operand output, bool (*test)(Mask answer, Mask present)) {
  decoder.emit(
      [=](Interpreter& machine, const Instruction& instruction, Mask lanes) {
        const Warp& warp = machine.warp();
        Mask truth = 0;
        for (const unsigned lane : LanesIn(lanes)) {
          truth |=
              test(warp.answers[lane].bits, warp.operands[lane].mask & warp.alive) ? 1U << lane : 0;
        }
        machine.write(instruction.outputs[0]).set_truth(lanes, truth);
      },
      {output}, {});
}

// A lane whose source is outside its part of the warp reads itself.
std::optional<unsigned> shuffle_source(WarpOperation operation, int lane, std::uint32_t operand,
                                       std::uint32_t control) {
  const int given = static_cast<int>(operand % 32);
  const int segment = static_cast<int>(control >> 8 & 31);
  const int bound = (lane & segment) | (static_cast<int>(control % 32) & ~segment);
  int source = (lane & segment) | (given & ~segment);
  if (operation != WarpOperation::shuffle) {
    source = operation == WarpOperation::shuffle_xor ? lane ^ given : lane + given;
    source = operation == WarpOperation::shuffle_up ? lane - given : source;
  }
  const bool is_inside = operation == WarpOperation::shuffle_up ? source >= bound : source <= bound;
  return is_inside ? std::optional<unsigned>(source) : std::nullopt;
}

// CUDA's functions put 32 minus their width into the control word.
void check_width(const Interpreter& machine, std::uint32_t control, unsigned lane) {
  const int width = 32 - (static_cast<std::int32_t>(control) >> 8);
  if ((width < 1 || width > 32 || !std::has_single_bit(0U + width)) &&
      !machine.line().is_users_own && !machine.line().is_in_library) {
    machine.fail(shuffle_of_bad_width(width), lane);
  }
}

void decode_shuffle(Decoder& decoder) {
  static const std::map<std::string_view, WarpOperation> modes = {
      {"idx", WarpOperation::shuffle},
      {"up", WarpOperation::shuffle_up},
      {"down", WarpOperation::shuffle_down},
      {"bfly", WarpOperation::shuffle_xor},
      {"", WarpOperation::shuffle}};
  const WarpOperation operation = modes.at(decoder.opcode.take_any({"idx", "up", "down", "bfly"}));
  const std::vector<Operand> outputs = decoder.outputs(decoder.term(0));
  const auto action = [=](Interpreter& machine, const Instruction& instruction, Mask lanes) {
    const auto input = [&](std::size_t i) -> const Register& {
      return machine.read(instruction.inputs[i]);
    };
    check_width(machine, input(2).low[first_of(lanes)], first_of(lanes));
    Mask inside = 0;
    for (const unsigned lane : LanesIn(lanes)) {
      const std::optional<unsigned> source =
          shuffle_source(operation, static_cast<int>(lane), input(3).low[lane], input(2).low[lane]);
      const std::uint32_t origin = machine.origin_of(instruction.inputs[1], lane);
      machine.warp().operands[lane] = {
          operation, input(0).low[lane], {input(1).low[lane], origin}, source.value_or(lane)};
      inside |= source ? 1U << lane : 0;
    }
    machine.write(instruction.outputs[0]).set_truth(lanes, inside);
    wait_for_warp(machine.warp(), lanes);
  };
  Instruction& arrival = decoder.emit(
      action, {outputs.size() > 1 ? outputs[1] : decoder.temporary(true)},
      {decoder.input(4, u32), decoder.input(1, u32), decoder.input(3, u32), decoder.input(2, u32)});
  arrival.flow = Flow::wait;
  arrival.addresses = 1;
  arrival.dependence = Dependence::own;
  decoder.emit(take_answers, {outputs[0]}, {});
}

void decode_vote(Decoder& decoder) {
  const std::string_view mode = decoder.opcode.take_any({"all", "any", "uni", "ballot"});
  const Operand mask = decoder.input(2, u32);
  const Operand vote = decoder.input(1, predicate);
  const auto none = [](Mask answer, Mask /*present*/) { return answer == 0; };
  const Operand counted = mode == "all" ? decoder.compute(logical_not(), {vote}) : vote;
  emit_arrival(decoder, WarpOperation::ballot, mask, counted, predicate);
  if (mode == "ballot") {
    decoder.emit(take_answers, {decoder.output(0)}, {});
  } else if (mode == "all") {
    emit_test(decoder, decoder.output(0), none);
  } else if (mode == "any") {
    emit_test(decoder, decoder.output(0),
              [](Mask answer, Mask /*present*/) { return answer != 0; });
  } else {
    emit_test(decoder, decoder.output(0),
              [](Mask answer, Mask present) { return answer == 0 || answer == present; });
  }
}

void decode_match(Decoder& decoder) {
  const Type type = decoder.opcode.type();
  const std::vector<Operand> outputs = decoder.outputs(decoder.term(0));
  emit_arrival(decoder, WarpOperation::match, decoder.input(2, u32), decoder.input(1, type), type);
  if (decoder.opcode.take_any({"any", "all"}) == "any") {
    decoder.emit(take_answers, {outputs[0]}, {});
    return;
  }
  if (outputs.size() > 1) {
    emit_test(decoder, outputs[1], [](Mask answer, Mask present) { return answer == present; });
  }
  decoder.emit(
      [](Interpreter& machine, const Instruction& instruction, Mask lanes) {
        for (const unsigned lane : LanesIn(lanes)) {
          const Bits answer = machine.warp().answers[lane].bits;
          machine.write(instruction.outputs[0])
              .set(lane, answer == (machine.warp().operands[lane].mask & machine.warp().alive)
                             ? answer
                             : 0);
        }
      },
      {outputs[0]}, {});
}

void decode_reduction(Decoder& decoder) {
  static const std::map<std::string_view, WarpOperation> operations = {
      {"add", WarpOperation::add},   {"min", WarpOperation::min},
      {"max", WarpOperation::max},   {"and", WarpOperation::bit_and},
      {"or", WarpOperation::bit_or}, {"xor", WarpOperation::bit_xor}};
  const Type type = decoder.opcode.type();
  const std::string_view name = decoder.opcode.take_any({"add", "min", "max", "and", "or", "xor"});
  if (name.empty() || type.is_real()) {
    decoder.opcode.refuse();
  }
  emit_arrival(decoder, operations.at(name), decoder.input(2, u32), decoder.input(1, type), type);
  decoder.emit(take_answers, {decoder.output(0)}, {});
}

void decode_election(Decoder& decoder) {
  const std::vector<Operand> outputs = decoder.outputs(decoder.term(0));
  emit_arrival(decoder, WarpOperation::ballot, decoder.input(1, u32), decoder.constant(~Bits{0}),
               predicate);
  decoder.emit(
      [](Interpreter& machine, const Instruction& instruction, Mask lanes) {
        for (const unsigned lane : LanesIn(lanes)) {
          const unsigned leader = first_of(machine.warp().answers[lane].bits);
          machine.write(instruction.outputs[0]).set(lane, leader);
          machine.write(instruction.outputs[1]).set_truth(1U << lane, lane == leader ? ~0U : 0);
        }
      },
      {outputs.front(), outputs.back()}, {});
}

}  // namespace

void emit_warp_rendezvous(Decoder& decoder, Operand mask) {
  emit_arrival(decoder, WarpOperation::sync, mask, mask, u32);
}

bool decode_warp_operation(Decoder& decoder) {
  static const std::map<std::string_view, void (*)(Decoder&)> table = {{"shfl", decode_shuffle},
                                                                       {"vote", decode_vote},
                                                                       {"match", decode_match},
                                                                       {"redux", decode_reduction},
                                                                       {"elect", decode_election}};
  const std::string_view name = decoder.opcode.name();
  if (name == "activemask") {
    decoder.emit(
        [](Interpreter& machine, const Instruction& instruction, Mask lanes) {
          for (const unsigned lane : LanesIn(lanes)) {
            machine.write(instruction.outputs[0]).set(lane, lanes);
          }
        },
        {decoder.output(0)}, {});
    return true;
  }
  if (!table.contains(name) || !decoder.opcode.take("sync")) {
    return false;
  }
  table.at(name)(decoder);
  return true;
}

}  // namespace gpusim::ptx
