// A function as the interpreter runs it. Each instruction works on all 32 lanes of a warp.
#pragma once

#include <functional>
#include <limits>

#include "gpusim/ptx/types.hpp"
#include "gpusim/runtime/grid.hpp"

namespace gpusim::ptx {

class Interpreter;
struct Function;
struct Instruction;

// The halves lie apart, so that 32-bit operations work on dense arrays. The bits above a value's
// own width mean nothing.
struct alignas(64) Register {
  std::array<std::uint32_t, 32> low;
  std::array<std::uint32_t, 32> high;

  Bits get(unsigned lane) const { return low[lane] | (Bits{high[lane]} << 32); }
  void set(unsigned lane, Bits value) {
    low[lane] = static_cast<std::uint32_t>(value);
    high[lane] = value >> 32;
  }
  void fill(Bits value) {
    low.fill(static_cast<std::uint32_t>(value));
    high.fill(value >> 32);
  }

  // A predicate has a bit for each lane.
  Mask truth() const { return low[0]; }
  void set_truth(Mask lanes, Mask truth) { low[0] = (low[0] & ~lanes) | (truth & lanes); }
};

// The number of a register or, complemented, of a constant.
using Operand = std::int32_t;
constexpr Operand no_operand = std::numeric_limits<Operand>::min();

enum class Width : std::uint8_t { word, double_word, truth };

// An operation with one result and no other effect. It computes all lanes, active or not.
struct Computation {
  void (*function)(Register& result, const Register& a, const Register& b,
                   const Register& c) = nullptr;
  Width width = Width::word;
};

// Any other operation. It must touch only the lanes that it is given.
using Action = std::function<void(Interpreter&, const Instruction&, Mask)>;

enum class Flow : std::uint8_t {
  next,
  branch,     // Always forward.
  back_edge,  // The one jump to the start of a loop, which is its last instruction.
  wait,       // Its action may make the lanes wait before the next instruction.
  call,
  leave,  // Its action returns from the function or ends the threads.
};

// How undefined inputs make the outputs undefined: see undefined_values.cpp.
enum class Dependence : std::uint8_t {
  any,
  all,  // It may only put its inputs side by side.
  selection,
  product,  // A defined zero or false decides the result.
  disjunction,
  own,  // The action sees to it.
};

struct Instruction {
  Computation computation;
  Flow flow = Flow::next;
  bool is_guard_negated = false;
  Operand guard = no_operand;
  std::array<Operand, 4> operands{};  // For a computation: the output, then the inputs.
  std::int32_t target = -1;           // The number of a label at first, then of an instruction.
  std::vector<Operand> outputs;
  std::vector<Operand> inputs;
  Action action;
  Dependence dependence = Dependence::any;
  std::uint8_t addresses = 0;  // So many of the first inputs must be defined.

  std::string_view opcode;    // Of the statement that it is made from, if any.
  bool is_auxiliary = false;  // It is not the last that is made from it.
  int location = 0;
  mutable Site* site = nullptr;  // Where it ran last.
};

struct SourceLine {
  Place place;                 // The innermost that is the user's, if any is.
  bool is_users_own = false;   // Not even an intrinsic function was inlined there.
  bool is_in_library = false;  // In Thrust or CUB.
};

// Bytes of a kernel's parameters, or of a call's frame in local memory.
struct Slot {
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

// A constant that each launch sets from its arguments.
struct ParameterConstant {
  Operand constant = no_operand;
  std::size_t offset = 0;
  Type type;
};

struct Code {
  std::vector<Instruction> instructions;
  std::vector<Register> constants;
  std::vector<SourceLine> lines;  // By location.
  std::size_t registers = 0;
  std::vector<Operand> unset_registers;  // They may be read before they are written.

  std::size_t local_bytes = 0;
  std::vector<Slot> parameters;
  std::vector<Slot> results;
  std::vector<Register> arguments;  // The bytes of a kernel's parameters, aligned.
  std::vector<ParameterConstant> parameter_constants;

  std::vector<Function*> functions;  // That it calls or takes the address of.
  std::vector<const Region*> shared_variables;
  bool has_calls = false;
  bool may_guess = false;         // As in KernelTraits.
  bool has_index_checks = false;  // They keep nvcc from merging some accesses.
};

}  // namespace gpusim::ptx
