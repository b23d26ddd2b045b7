// The barriers of a block: that of all its threads, the numbered ones that count arrivals, and
// mbarrier objects in shared memory. Threads poll the last two kinds.
#include "gpusim/ptx/instructions/families.hpp"
#include "gpusim/ptx/memory.hpp"
#include "gpusim/runtime/races.hpp"
#include "gpusim/runtime/synchronisation.hpp"

namespace gpusim::ptx {
namespace {

// The compiler may copy one barrier of the source, and the copies have its location.
void arrive(Interpreter& machine, const Instruction& instruction, Mask lanes) {
  const Frame& frame = machine.frame();
  const Address barrier = instruction.location == 0
                              ? address_of(&instruction)
                              : (address_of(frame.site) << 16) + instruction.location;
  const Mask votes = instruction.inputs.empty() ? 0 : machine.read(instruction.inputs[0]).truth();
  arrive_at_barrier(machine.warp(), lanes, barrier, machine.site(), std::popcount(votes & lanes));
}

// In PTX that is written by hand, warps may reach one barrier by different instructions.
void arrive_by_number(Interpreter& machine, const Instruction& instruction, Mask lanes) {
  const Address number = machine.read(instruction.inputs[0]).low[first_of(lanes)] % 16;
  arrive_at_barrier(machine.warp(), lanes, 1 + number, machine.site(), 0);
}

void decode_barrier_with_votes(Decoder& decoder) {
  const std::string_view operation = decoder.opcode.take_any({"popc", "and", "or"});
  if (decoder.term_count() != 3) {
    decoder.opcode.refuse();
  }
  Instruction& arrival = decoder.emit(arrive, {}, {decoder.input(2, predicate)});
  arrival.flow = Flow::wait;
  arrival.addresses = 1;
  decoder.emit(
      [=](Interpreter& machine, const Instruction& instruction, Mask lanes) {
        const Block& block = *machine.warp().block;
        Register& result = machine.write(instruction.outputs[0]);
        if (operation != "popc") {
          const bool holds = operation == "or" ? block.votes > 0 : block.votes == block.voters;
          result.set_truth(lanes, holds ? ~0U : 0);
          return;
        }
        for (const unsigned lane : LanesIn(lanes)) {
          result.set(lane, block.votes);
        }
      },
      {decoder.output(0)}, {});
}

NamedBarrier& barrier_of(const Interpreter& machine, const Instruction& instruction,
                         unsigned lane) {
  return (*machine.named_barriers)[machine.read(instruction.inputs[0]).low[lane] % 16];
}

// A warp counts as 32 threads, even if some have ended.
void count_arrival(Interpreter& machine, const Instruction& instruction, Mask lanes) {
  Warp& warp = machine.warp();
  close_requests(warp);
  release(warp, false);
  for (const unsigned lane : LanesIn(lanes)) {
    NamedBarrier& barrier = barrier_of(machine, instruction, lane);
    machine.write(instruction.outputs[0]).set(lane, barrier.generation);
    barrier.arrived += lane == first_of(warp.alive) ? 33 - std::popcount(warp.alive) : 1;
    if (barrier.arrived >= machine.read(instruction.inputs[1]).low[lane]) {
      barrier = {.generation = barrier.generation + 1};
    }
  }
  ++warp.grid->progress;
}

void test_generation(Interpreter& machine, const Instruction& instruction, Mask lanes) {
  Mask passed = 0;
  for (const unsigned lane : LanesIn(lanes)) {
    const unsigned own = machine.read(instruction.inputs[1]).low[lane];
    passed |= barrier_of(machine, instruction, lane).generation != own ? 1U << lane : 0;
  }
  machine.write(instruction.outputs[0]).set_truth(lanes, passed);
  if (passed != 0) {
    acquire_from_barrier(machine.warp());
  }
  if (passed != lanes) {
    machine.note_poll(0);
  }
}

void decode_counted_barrier(Decoder& decoder, bool waits) {
  const Operand number = decoder.input(0, u32);
  const Operand generation = decoder.temporary();
  decoder.emit(count_arrival, {generation}, {number, decoder.input(1, u32)});
  if (waits) {
    const Operand has_passed = decoder.temporary(true);
    const int again = decoder.new_label();
    // Lanes that the statement's guard leaves out pass at once.
    decoder.emit(copy_of(predicate), has_passed, {decoder.constant(~Bits{0})}).guard = no_operand;
    decoder.place_label(again);
    decoder.emit(test_generation, {has_passed}, {number, generation});
    decoder.emit_branch(again, has_passed, true);
  }
}

// Its 64 bits are opaque to the program.
struct Mbarrier {
  std::uint64_t phase : 1;
  std::uint64_t expected : 20;
  std::uint64_t pending : 20;
  std::int64_t bytes : 23;
};

Mbarrier& use_mbarrier(Interpreter& machine, StateSpace space, unsigned lane, Bits address,
                       Use use) {
  const WarpAccess::Kind kind{.use = use,
                              .bytes = sizeof(Mbarrier),
                              .is_atomic = use == Use::relaxed_write,
                              .is_counted = false};
  MemoryAccess access(machine, space, kind, 1U << lane);
  access.set_address(lane, address);
  access.check();
  if (const std::uint32_t origin = access.origin_of(lane, 0, sizeof(Mbarrier))) {
    machine.grid().origins.report(origin, machine.grid().work, machine.site());
  }
  return *reinterpret_cast<Mbarrier*>(as_pointer(access.address(lane)));
}

// What one lane does, given the barrier's address and the next operand. It gives the result.
using MbarrierStep = std::function<Bits(Interpreter&, unsigned lane, Bits address, Bits operand)>;

MbarrierStep take_arrival(Opcode& opcode, StateSpace space, bool drops) {
  const bool expects = opcode.take("expect_tx");
  opcode.take("noComplete");
  return [=](Interpreter& machine, unsigned lane, Bits address, Bits operand) {
    Mbarrier& barrier = use_mbarrier(machine, space, lane, address, Use::relaxed_write);
    const int arrivals = expects ? 1 : static_cast<int>(operand);
    barrier.expected -= drops ? arrivals : 0;
    const auto state = std::bit_cast<Bits>(barrier);
    arrive_at_mbarrier(machine, space, lane, address, arrivals,
                       expects ? static_cast<std::uint32_t>(operand) : 0);
    return state;
  };
}

MbarrierStep take_mbarrier_step(Opcode& opcode, std::string_view name, StateSpace space) {
  if (name == "arrive" || name == "arrive_drop") {
    return take_arrival(opcode, space, name == "arrive_drop");
  }
  if (name == "test_wait" || name == "try_wait") {
    opcode.take("parity");  // It is the lowest bit of a state too.
    return [=](Interpreter& machine, unsigned lane, Bits address, Bits state) -> Bits {
      return use_mbarrier(machine, space, lane, address, Use::relaxed_read).phase ^ (state & 1);
    };
  }
  return [=](Interpreter& machine, unsigned lane, Bits address, Bits operand) -> Bits {
    const auto count = static_cast<std::uint32_t>(operand);
    if (name == "init") {
      use_mbarrier(machine, space, lane, address, Use::write) = {0, count, count, 0};
    } else if (name != "inval") {
      arrive_at_mbarrier(machine, space, lane, address, 0,
                         name == "expect_tx" ? count : -std::int64_t{count});
    }
    return 0;
  };
}

void decode_mbarrier(Decoder& decoder) {
  Opcode& opcode = decoder.opcode;
  const StateSpace space = opcode.take_space();
  const std::string_view name =
      opcode.take_any({"init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait",
                       "expect_tx", "complete_tx"});
  if (name.empty()) {
    opcode.refuse();
  }
  opcode.ignore({"release", "acquire", "relaxed", "cta", "cluster"});
  const std::size_t first = decoder.term(0).kind == Term::Kind::address ? 0 : 1;
  const MemoryOperand barrier = decoder.memory(decoder.term(first));
  const Operand operand =
      decoder.term_count() > first + 1 ? decoder.input(first + 1, u64) : decoder.constant(1);
  const auto action = [=, step = take_mbarrier_step(opcode, name, space),
                       is_test = name.ends_with("_wait")](
                          Interpreter& machine, const Instruction& instruction, Mask lanes) {
    Register& output = machine.write(instruction.outputs[0]);
    for (const unsigned lane : LanesIn(lanes)) {
      const Bits result =
          step(machine, lane, machine.read(instruction.inputs[0]).get(lane) + barrier.offset,
               machine.read(instruction.inputs[1]).get(lane));
      is_test ? output.set_truth(1U << lane, result != 0 ? ~0U : 0) : output.set(lane, result);
    }
    if (is_test && (lanes & ~output.truth()) != 0) {
      machine.note_poll(0);
    }
  };
  decoder.emit(action, {first == 1 ? decoder.output(0) : decoder.temporary()},
               {barrier.base, operand});
}

}  // namespace

void arrive_at_mbarrier(Interpreter& machine, StateSpace space, unsigned lane, Bits address,
                        int arrivals, std::int64_t more_bytes) {
  close_requests(machine.warp());
  release(machine.warp(), false);
  Mbarrier& barrier = use_mbarrier(machine, space, lane, address, Use::relaxed_write);
  barrier.pending -= arrivals;
  barrier.bytes += more_bytes;
  if (barrier.pending == 0 && barrier.bytes == 0) {
    barrier.phase ^= 1;
    barrier.pending = barrier.expected;
  }
  ++machine.grid().progress;
}

bool decode_barrier(Decoder& decoder) {
  Opcode& opcode = decoder.opcode;
  if (opcode.name() == "mbarrier") {
    decode_mbarrier(decoder);
    return true;
  }
  if (opcode.name() != "bar" && opcode.name() != "barrier") {
    return false;
  }
  opcode.ignore({"cta", "aligned"});
  const std::string_view kind = opcode.take_any({"sync", "arrive", "red"});
  if (opcode.take("warp")) {
    emit_warp_rendezvous(decoder, decoder.input(0, u32));
  } else if (kind == "red") {
    decode_barrier_with_votes(decoder);
  } else if (decoder.term_count() == 2) {
    decode_counted_barrier(decoder, kind == "sync");
  } else if (const Term& number = decoder.term(0); number.kind != Term::Kind::integer ||
                                                   number.value != 0 ||
                                                   decoder.is_inline_assembly()) {
    decoder.emit(arrive_by_number, {}, {decoder.input(0, u32)}).flow = Flow::wait;
  } else {
    decoder.emit(arrive, {}, {}).flow = Flow::wait;
  }
  return true;
}

}  // namespace gpusim::ptx
