// A value is undefined as a whole or not at all. Where an instruction may only be packing a defined
// value beside an undefined one, as in a structure with padding, the result counts as defined. So a
// use may be missed, but none is invented.
#include "gpusim/ptx/undefined_values.hpp"

#include "gpusim/ptx/interpreter.hpp"
#include "gpusim/runtime/device.hpp"

namespace gpusim::ptx {
namespace {

// Beyond so many, values from one instruction share an origin.
constexpr std::size_t most_origins = 1 << 18;

Finding finding_for(const Origin& origin) {
  switch (origin.kind) {
    case Origin::Kind::unwritten_memory:
      return unwritten_read(*origin.region, origin.detail);
    case Origin::Kind::copy_in_flight:
      return {.fault = Fault::race,
              .message = "the destination of an asynchronous copy, " + describe(*origin.region) +
                         ", is used before the copy has been waited for",
              .advice =
                  "Commit the copies and wait for their group. If other threads read the "
                  "data, a barrier must follow the wait."};
    case Origin::Kind::absent_lane:
      return shuffle_from_absent_lane();
    default:
      return shift_too_far(std::to_string(origin.width) + " bits",
                           std::to_string(static_cast<std::int32_t>(origin.detail)));
  }
}

std::string action_at(const Origin& origin) {
  constexpr std::array actions = {"reads", "starts the copy", "reads lane ", ""};
  return actions.at(static_cast<std::size_t>(origin.kind)) +
         (origin.kind == Origin::Kind::absent_lane ? std::to_string(origin.detail) : "");
}

// The lanes in which a defined input has the value that decides the result alone.
Mask decided_lanes(const Interpreter& machine, const Instruction& instruction) {
  Mask decided = 0;
  for (const Operand input : instruction.inputs) {
    const Register& value = machine.read(input);
    const Width width = instruction.computation.width;
    Mask deciding =
        instruction.dependence == Dependence::disjunction ? value.truth() : ~value.truth();
    if (width != Width::truth) {
      deciding = 0;
      for (unsigned lane = 0; lane < 32; ++lane) {
        deciding |=
            (width == Width::word ? value.low[lane] : value.get(lane)) == 0 ? 1U << lane : 0;
      }
    }
    decided |= deciding & ~machine.undefined_lanes(input);
  }
  return decided;
}

Mask undefined_result(const Interpreter& machine, const Instruction& instruction) {
  const std::vector<Operand>& inputs = instruction.inputs;
  Mask any = 0;
  Mask all = ~0U;
  for (const Operand input : inputs) {
    any |= machine.undefined_lanes(input);
    all &= input < 0 ? ~0U : machine.undefined_lanes(input);
  }
  if (any == 0 || instruction.dependence == Dependence::own) {
    return 0;
  }
  switch (instruction.dependence) {
    case Dependence::all:
      return any & all;
    case Dependence::selection: {
      const Mask first = machine.read(inputs[2]).truth();
      return (first & machine.undefined_lanes(inputs[0])) |
             (~first & machine.undefined_lanes(inputs[1])) | machine.undefined_lanes(inputs[2]);
    }
    case Dependence::product:
    case Dependence::disjunction:
      return any & ~decided_lanes(machine, instruction);
    default:
      return any;
  }
}

}  // namespace

std::uint32_t Origins::add(const Origin& origin) {
  std::uint32_t& latest = latest_[origin.site];
  if (latest == 0 || origins_.size() < most_origins) {
    origins_.push_back(origin);
    latest = origins_.size();
  }
  return latest;
}

void Origins::report(std::uint32_t number, const Work& work, const Site* use) const {
  const Origin& origin = origins_.at(number - 1);
  if (!device().findings.is_new(origin.site, nullptr)) {
    return;
  }
  Finding finding = finding_for(origin);
  finding.places = {
      place_of_thread(origin.site, work, origin.unit, origin.thread, action_at(origin))};
  if (const Place used = place_with(use, "the value is used here");
      used.line != finding.places[0].line || used.file != finding.places[0].file) {
    finding.places.push_back(used);
  }
  if (origin.kind == Origin::Kind::absent_lane || origin.kind == Origin::Kind::shift) {
    fatal(std::move(finding));
  }
  const bool is_unwritten = origin.kind == Origin::Kind::unwritten_memory;
  device().findings.add(
      origin.site, nullptr,
      {.finding = std::move(finding), .unless_it_races = is_unwritten ? origin.site : nullptr});
}

void follow_undefined_values(Interpreter& machine, const Instruction& instruction, Mask arrived,
                             Mask active) {
  machine.require_defined(instruction.guard, arrived);
  for (std::size_t i = 0; i < instruction.addresses; ++i) {
    machine.require_defined(instruction.inputs[i], active);
  }
  const Mask lanes = undefined_result(machine, instruction) & active;
  std::array<std::uint32_t, 32> origins;
  for (const unsigned lane : LanesIn(lanes)) {
    origins[lane] = 0;
    for (const Operand input : instruction.inputs) {
      origins[lane] = std::max(origins[lane], machine.origin_of(input, lane));
    }
  }
  for (const Operand output : instruction.outputs) {
    machine.make_defined(output, active);
    for (const unsigned lane : LanesIn(lanes)) {
      machine.make_undefined(output, lane, origins[lane]);
    }
  }
}

}  // namespace gpusim::ptx
