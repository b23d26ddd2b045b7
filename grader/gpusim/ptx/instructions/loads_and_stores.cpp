// `ld`, `st`, `atom` and `red`, with their memory orderings, and fences.
#include <cmath>

#include "gpusim/ptx/instructions/families.hpp"
#include "gpusim/ptx/instructions/reals.hpp"
#include "gpusim/ptx/memory.hpp"
#include "gpusim/runtime/races.hpp"

namespace gpusim::ptx {
namespace {

// What all of these instructions say about their access.
struct Transfer {
  StateSpace space = StateSpace::generic;
  Type type;
  unsigned elements = 1;
  Bits offset = 0;
  bool acquires = false;
  bool releases = false;
  WarpAccess::Kind kind;

  MemoryAccess begin(Interpreter& machine, const Instruction& instruction, Mask lanes) const {
    if (releases) {
      release(machine.warp(), !kind.is_block_scoped);
    }
    MemoryAccess access(machine, space, kind, lanes);
    access.set_addresses(machine.read(instruction.inputs[0]), offset);
    access.check();
    if (acquires) {
      acquire(machine.warp(), !kind.is_block_scoped);
    }
    return access;
  }
};

// A cluster is one block.
bool take_block_scope(Opcode& opcode) {
  const std::string_view scope = opcode.take_any({"cta", "cluster", "gpu", "gl", "sys"});
  return scope == "cta" || scope == "cluster";
}

Transfer take_transfer(Opcode& opcode, bool reads, bool writes) {
  Transfer transfer{.space = opcode.take_space(), .type = opcode.type()};
  const std::string_view vector = opcode.take_any({"v2", "v4", "v8"});
  const std::string_view order =
      opcode.take_any({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel"});
  const std::string_view caching = opcode.take_any({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  const bool is_strong =
      (reads && writes) || (!order.empty() && order != "weak") || caching == "cv";
  opcode.ignore({"nc", "mmio", "noftz"});
  while (!opcode
              .take_where([](std::string_view hint) {
                return hint.starts_with("L1::") || hint.starts_with("L2::");
              })
              .empty()) {
  }
  transfer.elements = vector.empty() ? 1 : vector[1] - '0';
  transfer.acquires = order == "acquire" || order == "acq_rel";
  transfer.releases = order == "release" || order == "acq_rel";
  const Use strong = writes ? Use::relaxed_write : Use::relaxed_read;
  const Use weak = writes ? Use::write : Use::read;
  transfer.kind = {.use = is_strong ? strong : weak,
                   .bytes = std::size_t{transfer.elements} * transfer.type.bytes(),
                   .is_atomic = reads && writes,
                   .is_volatile = order == "volatile",
                   .is_block_scoped = take_block_scope(opcode),
                   .bypasses_cache = caching == "cg"};
  if (transfer.kind.bytes == 0 || transfer.kind.bytes > 32) {
    opcode.refuse();
  }
  return transfer;
}

// It is made the instruction's first input.
void emit_transfer(Decoder& decoder, Action action, std::vector<Operand> outputs, Operand address,
                   std::vector<Operand> inputs) {
  inputs.insert(inputs.begin(), address);
  Instruction& instruction = decoder.emit(std::move(action), std::move(outputs), std::move(inputs));
  instruction.addresses = 1;
  instruction.dependence = Dependence::own;
}

// A kernel's arguments are constants.
bool decode_argument_load(Decoder& decoder, const std::vector<Operand>& outputs, Type type) {
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const std::optional<Operand> value =
        decoder.parameter_constant(decoder.term(1), i * type.bytes(), type);
    if (!value) {
      return false;
    }
    decoder.emit(copy_of(u64), outputs[i], {*value});
  }
  return true;
}

void decode_load(Decoder& decoder) {
  Transfer transfer = take_transfer(decoder.opcode, true, false);
  const std::vector<Operand> outputs = decoder.outputs(decoder.term(0));
  if (outputs.size() != transfer.elements) {
    decoder.opcode.refuse();
  }
  if (decode_argument_load(decoder, outputs, transfer.type)) {
    return;
  }
  const MemoryOperand address = decoder.memory(decoder.term(1));
  transfer.offset = address.offset;
  transfer.kind.unused_bytes = decoder.statement().unused_bytes;
  const auto action = [=](Interpreter& machine, const Instruction& instruction, Mask lanes) {
    MemoryAccess access = transfer.begin(machine, instruction, lanes);
    for (unsigned i = 0; i < transfer.elements; ++i) {
      access.load(instruction.outputs[i], std::size_t{i} * transfer.type.bytes(), transfer.type);
    }
    if (transfer.kind.use == Use::relaxed_read) {
      machine.note_poll(access.address(first_of(lanes)));
    }
  };
  emit_transfer(decoder, action, outputs, address.base, {});
}

// A structure is copied by several stores from one address, of which the first has a member, or by
// a loop over its bytes. A library may move it in any way.
bool may_copy_padding(const Decoder& decoder, Type type) {
  const Term& own = decoder.term(0).items[0];
  const auto is_earlier_part = [&](const Statement& other) {
    if (!other.opcode.starts_with("st.") || other.operands.empty() ||
        other.operands[0].items.empty()) {
      return false;
    }
    const Term& address = other.operands[0].items[0];
    return address.name == own.name && own.value - address.value - 1 < 32;
  };
  return type.bits == 8 || decoder.line().is_in_library ||
         std::ranges::any_of(decoder.neighbours(), is_earlier_part);
}

void decode_store(Decoder& decoder) {
  Transfer transfer = take_transfer(decoder.opcode, false, true);
  const MemoryOperand address = decoder.memory(decoder.term(0));
  const std::vector<Operand> values = decoder.inputs(decoder.term(1), transfer.type);
  if (values.size() != transfer.elements) {
    decoder.opcode.refuse();
  }
  transfer.offset = address.offset;
  const bool allows_padding = may_copy_padding(decoder, transfer.type);
  const auto action = [=](Interpreter& machine, const Instruction& instruction, Mask lanes) {
    MemoryAccess access = transfer.begin(machine, instruction, lanes);
    if (allows_padding) {
      access.allow_padding();
    }
    access.store(std::span(instruction.inputs).subspan(1), transfer.type.bytes());
  };
  emit_transfer(decoder, action, {}, address.base, values);
}

// What memory holds next, given what it held and the instruction's one or two values.
using Update = Bits (*)(Type type, Bits old, Bits b, Bits c);

bool is_less(Type type, Bits a, Bits b) {
  return type.is_signed()
             ? static_cast<std::int64_t>(type.extend(a)) < static_cast<std::int64_t>(type.extend(b))
             : type.extend(a) < type.extend(b);
}

template <typename Combine>
Bits update_reals(Type type, Bits old, Bits b, Combine combine) {
  Bits result = 0;
  for (unsigned shift = 0; shift < type.bits * type.elements; shift += type.bits) {
    result |= from_double(combine(to_double(old >> shift, type), to_double(b >> shift, type)), type)
              << shift;
  }
  return result;
}

Update update_named(std::string_view name, Type type) {
  static const std::map<std::string_view, Update> on_reals = {
      {"add",
       [](Type of, Bits old, Bits b, Bits) { return update_reals(of, old, b, std::plus()); }},
      {"min",
       [](Type of, Bits old, Bits b, Bits) {
         return update_reals(of, old, b, [](double x, double y) { return std::fmin(x, y); });
       }},
      {"max", [](Type of, Bits old, Bits b, Bits) {
         return update_reals(of, old, b, [](double x, double y) { return std::fmax(x, y); });
       }}};
  static const std::map<std::string_view, Update> on_integers = {
      {"add", [](Type, Bits old, Bits b, Bits) { return old + b; }},
      {"and", [](Type, Bits old, Bits b, Bits) { return old & b; }},
      {"or", [](Type, Bits old, Bits b, Bits) { return old | b; }},
      {"xor", [](Type, Bits old, Bits b, Bits) { return old ^ b; }},
      {"exch", [](Type, Bits, Bits b, Bits) { return b; }},
      {"cas", [](Type of, Bits old, Bits b, Bits c) { return of.extend(old ^ b) == 0 ? c : old; }},
      {"min", [](Type of, Bits old, Bits b, Bits) { return is_less(of, b, old) ? b : old; }},
      {"max", [](Type of, Bits old, Bits b, Bits) { return is_less(of, old, b) ? b : old; }},
      {"inc", [](Type of, Bits old, Bits b, Bits) { return is_less(of, old, b) ? old + 1 : 0; }},
      {"dec", [](Type of, Bits old, Bits b, Bits) {
         return old == 0 || is_less(of, b, old) ? b : old - 1;
       }}};
  const std::map<std::string_view, Update>& table = type.is_real() ? on_reals : on_integers;
  return table.contains(name) ? table.at(name) : nullptr;
}

// The lanes take turns. One that changes nothing may be waiting for a change.
void run_atomic(const Transfer& transfer, Update update, bool reads_old, Interpreter& machine,
                const Instruction& instruction, Mask lanes) {
  const MemoryAccess access = transfer.begin(machine, instruction, lanes);
  const std::size_t bytes = transfer.type.bytes();
  Mask unchanged = 0;
  for (unsigned i = 0; i < transfer.elements; ++i) {
    machine.require_defined(instruction.inputs[1 + i], lanes);
    for (const unsigned lane : LanesIn(lanes)) {
      const Address address = access.address(lane) + (i * bytes);
      const Bits old = read_bytes(address, bytes);
      write_bytes(address, bytes,
                  update(transfer.type, old, machine.read(instruction.inputs[1 + i]).get(lane),
                         machine.read(instruction.inputs.back()).get(lane)));
      unchanged |= read_bytes(address, bytes) == old ? 1U << lane : 0;
      if (!instruction.outputs.empty()) {
        machine.write(instruction.outputs[i]).set(lane, old);
      }
    }
  }
  for (const unsigned lane : LanesIn(access.lanes_reading_unwritten())) {
    if (const std::uint32_t origin = access.origin_of(lane, 0, bytes); origin != 0 && reads_old) {
      machine.grid().origins.report(origin, machine.grid().work, machine.site());
    } else if (origin != 0 && !instruction.outputs.empty()) {
      machine.make_undefined(instruction.outputs[0], lane, origin);
    }
  }
  machine.grid().progress += unchanged != lanes ? 1 : 0;
  if (unchanged != 0 && !instruction.outputs.empty()) {
    machine.note_poll(access.address(first_of(unchanged)));
  }
}

// Of 128 bits. The inputs are the address, and two halves each of the expected and the new value.
void compare_and_swap_halves(const Transfer& transfer, Interpreter& machine,
                             const Instruction& instruction, Mask lanes) {
  const MemoryAccess access = transfer.begin(machine, instruction, lanes);
  for (const unsigned lane : LanesIn(lanes)) {
    const auto input = [&](std::size_t i) { return machine.read(instruction.inputs[i]).get(lane); };
    auto& memory = *reinterpret_cast<std::array<Bits, 2>*>(as_pointer(access.address(lane)));
    const std::array<Bits, 2> old = memory;
    memory = old == std::array{input(1), input(2)} ? std::array{input(3), input(4)} : old;
    machine.write(instruction.outputs[0]).set(lane, old[0]);
    machine.write(instruction.outputs[1]).set(lane, old[1]);
    if (memory == old) {
      machine.note_poll(access.address(lane));
    } else {
      ++machine.grid().progress;
    }
  }
}

void decode_atomic(Decoder& decoder, bool has_result) {
  Opcode& opcode = decoder.opcode;
  Transfer transfer = take_transfer(opcode, true, true);
  const std::string_view name =
      opcode.take_any({"add", "and", "or", "xor", "exch", "cas", "min", "max", "inc", "dec"});
  const Update update = update_named(name, transfer.type);
  const std::size_t first = has_result ? 1 : 0;
  const MemoryOperand address = decoder.memory(decoder.term(first));
  const std::vector<Operand> outputs =
      has_result ? decoder.outputs(decoder.term(0)) : std::vector<Operand>();
  std::vector<Operand> values = decoder.inputs(decoder.term(first + 1), transfer.type);
  if (update == nullptr || values.size() != transfer.elements ||
      (has_result && outputs.size() != values.size())) {
    opcode.refuse();
  }
  if (name == "cas") {
    std::ranges::copy(decoder.inputs(decoder.term(first + 2), transfer.type),
                      std::back_inserter(values));
  }
  transfer.offset = address.offset;
  transfer.kind.may_be_guessed =
      name == "cas" || name == "min" || name == "max" || name == "and" || name == "or";
  decoder.code().may_guess |= transfer.kind.may_be_guessed;
  if (name == "cas" && values.size() == 4 && has_result) {
    emit_transfer(decoder, std::bind_front(compare_and_swap_halves, transfer), outputs,
                  address.base, values);
    return;
  }
  const auto action = [=](Interpreter& machine, const Instruction& instruction, Mask lanes) {
    run_atomic(transfer, update, name != "exch", machine, instruction, lanes);
  };
  emit_transfer(decoder, action, outputs, address.base, values);
}

void decode_fence(Decoder& decoder) {
  Opcode& opcode = decoder.opcode;
  if (opcode.has_any({"proxy", "mbarrier_init"})) {
    opcode.ignore_all();
    return;
  }
  const std::string_view order = opcode.take_any({"sc", "acq_rel", "acquire", "release"});
  const bool is_wide = !take_block_scope(opcode);
  decoder.emit(
      [=](Interpreter& machine, const Instruction& /*instruction*/, Mask /*lanes*/) {
        close_requests(machine.warp());
        if (order != "acquire") {
          release(machine.warp(), is_wide);
        }
        if (order != "release") {
          acquire(machine.warp(), is_wide);
        }
      },
      {}, {});
}

}  // namespace

bool decode_load_or_store(Decoder& decoder) {
  const std::string_view name = decoder.opcode.name();
  if (name == "ld" || name == "ldu") {
    decode_load(decoder);
  } else if (name == "st") {
    decode_store(decoder);
  } else if (name == "atom" || name == "red") {
    decode_atomic(decoder, name == "atom");
  } else if (name == "fence" || name == "membar") {
    decode_fence(decoder);
  } else if (name == "prefetch" || name == "prefetchu" || name == "createpolicy" ||
             name == "applypriority" || name == "discard") {
    decoder.opcode.ignore_all();
  } else {
    return false;
  }
  return true;
}

}  // namespace gpusim::ptx
