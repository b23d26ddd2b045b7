// `mov` with its special registers, and the instructions that convert and classify addresses.
#include "gpusim/ptx/instructions/families.hpp"
#include "gpusim/ptx/instructions/lanewise.hpp"
#include "gpusim/ptx/interpreter.hpp"
#include "gpusim/runtime/device.hpp"

namespace gpusim::ptx {
namespace {

// A special register that is the same for all lanes.
using UniformValue = Bits (*)(const Interpreter& machine, unsigned axis);

Bits along(uint3 index, unsigned axis) {
  return std::array{index.x, index.y, index.z}.at(axis);
}

// It only has to advance, so that a loop that waits for some time ends.
Bits advance_clock(const Interpreter& machine, unsigned /*axis*/) {
  ++machine.grid().progress;
  return machine.grid().cycles += 1000;
}

UniformValue uniform_register(std::string_view name) {
  using Machine = const Interpreter&;
  const UniformValue block_index = [](Machine one, unsigned axis) {
    return along(one.warp().block->index, axis);
  };
  const UniformValue grid_size = [](Machine one, unsigned axis) {
    return along(one.grid().launch.grid, axis);
  };
  const UniformValue zero = [](Machine, unsigned) -> Bits { return 0; };
  const UniformValue unity = [](Machine, unsigned) -> Bits { return 1; };
  static const std::map<std::string_view, UniformValue> table = {
      {"%ctaid", block_index},
      {"%nctaid", grid_size},
      {"%ntid", [](Machine one, unsigned axis) { return along(one.grid().launch.block, axis); }},
      {"%warpid", [](Machine one, unsigned) -> Bits { return one.warp().number; }},
      {"%nwarpid",
       [](Machine, unsigned) -> Bits { return limits::threads_per_multiprocessor / 32; }},
      {"%smid",
       [](Machine one, unsigned) -> Bits {
         return (one.warp().block->unit - one.grid().work.first) % limits::multiprocessors;
       }},
      {"%nsmid", [](Machine, unsigned) -> Bits { return limits::multiprocessors; }},
      {"%gridid", [](Machine one, unsigned) -> Bits { return one.grid().work.first; }},
      {"%clock", advance_clock},
      {"%clock64", advance_clock},
      {"%globaltimer", advance_clock},
      {"%globaltimer_lo", advance_clock},
      {"%globaltimer_hi", zero},
      {"%clock_hi", zero},
      {"%dynamic_smem_size", [](Machine one, unsigned) -> Bits { return one.grid().shared_bytes; }},
      {"%total_smem_size",
       [](Machine one, unsigned) -> Bits {
         return one.grid().shared_bytes + one.grid().kernel.static_shared_bytes;
       }},
      {"%envreg1", [](Machine one, unsigned) -> Bits { return one.grid().workspace >> 32; }},
      {"%envreg2", [](Machine one, unsigned) -> Bits { return one.grid().workspace; }},
      {"WARP_SZ", [](Machine, unsigned) -> Bits { return 32; }},
      // Each block is a cluster of its own.
      {"%clusterid", block_index},
      {"%nclusterid", grid_size},
      {"%cluster_ctaid", zero},
      {"%cluster_ctarank", zero},
      {"%cluster_nctaid", unity},
      {"%cluster_nctarank", unity},
      {"%is_explicit_cluster", zero}};
  return table.contains(name) ? table.at(name) : nullptr;
}

std::optional<Register> register_of_lanes(std::string_view name) {
  Register values{};
  for (unsigned lane = 0; lane < 32; ++lane) {
    const Mask own = 1U << lane;
    const Mask below = own - 1;
    const std::array<std::pair<std::string_view, Bits>, 6> table = {
        {{"%laneid", lane},
         {"%lanemask_eq", own},
         {"%lanemask_lt", below},
         {"%lanemask_le", below | own},
         {"%lanemask_ge", ~below},
         {"%lanemask_gt", ~(below | own)}}};
    const auto* found = std::ranges::find(table, name, &std::pair<std::string_view, Bits>::first);
    if (found == table.end()) {
      return std::nullopt;
    }
    values.set(lane, found->second);
  }
  return values;
}

// Cooperative groups keep the barriers of their larger tiles there.
const Region& reserved_shared_memory() {
  static Region& region =
      device().regions.define(limits::reserved_shared_bytes, Space::shared, "reserved for CUDA");
  region.is_reserved = true;
  return region;
}

// The action fills a temporary register in all lanes, which may hold other lanes' values.
Operand filled_by(Decoder& decoder, std::function<void(const Interpreter&, Register&)> fill) {
  const Operand result = decoder.temporary();
  decoder
      .emit(
          [fill = std::move(fill)](Interpreter& machine, const Instruction& instruction,
                                   Mask lanes) {
            Register& output = machine.write(instruction.outputs[0]);
            if (lanes == machine.frame().lanes) {
              fill(machine, output);
              return;
            }
            Register all;
            fill(machine, all);
            for (const unsigned lane : LanesIn(lanes)) {
              output.set(lane, all.get(lane));
            }
          },
          {result}, {})
      .guard = no_operand;
  return result;
}

void decode_pack(Decoder& decoder, Type type) {
  const std::vector<Operand> parts = decoder.inputs(decoder.term(1), type);
  const unsigned count = parts.size();
  const Type part{.bits = type.bits / count};
  if (part.bits == 32) {
    decoder
        .emit(
            lanewise([](std::uint32_t low, std::uint32_t high) { return Bits{high} << 32 | low; }),
            decoder.output(0), parts)
        .dependence = Dependence::all;
    return;
  }
  decoder
      .emit_scalar(
          [=](Bits a, Bits b, Bits c, Bits d) {
            const Bits low = part.extend(a) | part.extend(b) << part.bits;
            return count == 2
                       ? low
                       : low | (part.extend(c) | part.extend(d) << part.bits) << (2 * part.bits);
          },
          decoder.output(0), parts)
      .dependence = Dependence::all;
}

void decode_unpack(Decoder& decoder, Type type) {
  const std::vector<Operand> parts = decoder.outputs(decoder.term(0));
  const Operand whole = decoder.input(1, type);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    decoder.emit(lanewise([](Bits bits, Bits shift) {
                   return static_cast<std::uint32_t>(bits >> (shift % 64));
                 }),
                 parts[i], {whole, decoder.constant(i * type.bits / parts.size())});
  }
}

void decode_vector_move(Decoder& decoder, Type type) {
  const std::vector<Operand> to = decoder.outputs(decoder.term(0));
  const std::vector<Operand> from = decoder.inputs(decoder.term(1), type);
  if (to.size() != from.size()) {
    decoder.opcode.refuse();
  }
  // All are read before any is written, in case they are permuted in place.
  std::vector<Operand> copies;
  for (const Operand element : from) {
    copies.push_back(decoder.compute(copy_of(type), {element}));
  }
  for (std::size_t i = 0; i < to.size(); ++i) {
    decoder.emit(copy_of(type), to[i], {copies[i]});
  }
}

void decode_address_conversion(Decoder& decoder) {
  const bool is_from_generic = decoder.opcode.take("to");
  const Operand address = decoder.input(1, u64);
  if (decoder.opcode.take_space() != StateSpace::shared) {
    decoder.emit(copy_of(u64), decoder.output(0), {address});
    return;
  }
  const Address window = device().regions.shared_window();
  const Computation to_generic =
      lanewise([](std::uint32_t offset, Bits start) { return start + offset; });
  decoder.emit(is_from_generic ? address_addition() : to_generic, decoder.output(0),
               {address, decoder.constant(is_from_generic ? -window : window)});
}

StateSpace space_holding(const Interpreter& machine, Address address) {
  if (address - device().regions.shared_window() <= std::numeric_limits<std::uint32_t>::max()) {
    return StateSpace::shared;
  }
  if (machine.is_local(address)) {
    return StateSpace::local;
  }
  const Region* region = device().regions.find(address);
  return region != nullptr && region->space == Space::constant ? StateSpace::constant
                                                               : StateSpace::global;
}

void decode_space_test(Decoder& decoder) {
  decoder.emit(
      [space = decoder.opcode.take_space()](Interpreter& machine, const Instruction& instruction,
                                            Mask lanes) {
        Mask truth = 0;
        for (const unsigned lane : LanesIn(lanes)) {
          truth |= space_holding(machine, machine.read(instruction.inputs[0]).get(lane)) == space
                       ? 1U << lane
                       : 0;
        }
        machine.write(instruction.outputs[0]).set_truth(lanes, truth);
      },
      {decoder.output(0)}, {decoder.input(1, u64)});
}

}  // namespace

Computation copy_of(Type type) {
  if (type.bits == 64) {
    return lanewise([](Bits a) { return a; });
  }
  return {lanewise([](std::uint32_t a) { return a; }).function,
          type.is_predicate() ? Width::truth : Width::word};
}

Operand local_address(Decoder& decoder, std::size_t offset) {
  return filled_by(decoder, [=](const Interpreter& machine, Register& result) {
    for (unsigned lane = 0; lane < 32; ++lane) {
      result.set(lane, machine.local_address(lane, offset));
    }
  });
}

Operand special_register(Decoder& decoder, std::string_view name) {
  const std::string_view stem = name.substr(0, name.find('.'));
  const unsigned axis = stem == name ? 0 : std::min<unsigned>(name.back() - 'x', 2);
  if (stem == "%tid") {
    return filled_by(decoder, [=](const Interpreter& machine, Register& result) {
      result.low = machine.thread_index(axis).low;
    });
  }
  if (stem.starts_with("%reserved_smem_offset_") && !stem.ends_with("_end") &&
      !stem.ends_with("_cap")) {
    return decoder.constant(reserved_shared_memory().start - device().regions.shared_window());
  }
  if (const UniformValue value = uniform_register(stem)) {
    return filled_by(decoder, [=](const Interpreter& machine, Register& result) {
      result.fill(value(machine, axis));
    });
  }
  if (const std::optional<Register> values = register_of_lanes(name)) {
    decoder.code().constants.push_back(*values);
    return ~static_cast<Operand>(decoder.code().constants.size() - 1);
  }
  throw Unsupported("`" + std::string(name) + "` in PTX");
}

bool decode_move(Decoder& decoder) {
  const std::string_view name = decoder.opcode.name();
  if (name == "cvta") {
    decode_address_conversion(decoder);
  } else if (name == "isspacep") {
    decode_space_test(decoder);
  } else if (name != "mov") {
    return false;
  } else if (const Type type = decoder.opcode.type();
             !decoder.opcode.take_any({"v2", "v4"}).empty()) {
    decode_vector_move(decoder, type);
  } else if (decoder.term(1).items.size() > 1) {
    decode_pack(decoder, type);
  } else if (decoder.term(0).items.size() > 1) {
    decode_unpack(decoder, type);
  } else {
    decoder.emit(copy_of(type), decoder.output(0), {decoder.input(1, type)});
  }
  return true;
}

}  // namespace gpusim::ptx
