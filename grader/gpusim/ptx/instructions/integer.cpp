// Integer arithmetic.
#include "gpusim/ptx/instructions/families.hpp"
#include "gpusim/ptx/instructions/lanewise.hpp"
#include "gpusim/ptx/interpreter.hpp"
#include "gpusim/runtime/faults.hpp"

namespace gpusim::ptx {
namespace {

__extension__ using Exact = __int128;

Exact exact(Bits value, Type type) {
  return type.is_signed() ? Exact{static_cast<std::int64_t>(type.extend(value))}
                          : Exact{type.extend(value)};
}

Bits high_product(Bits a, Bits b, Type type) {
  __extension__ using Product = unsigned __int128;
  return static_cast<Product>(exact(a, type)) * static_cast<Product>(exact(b, type)) >> type.bits;
}

// These do not depend on the sign, or on the bits above a narrower type.
template <typename T>
Computation wrapping_operation(std::string_view name) {
  const std::map<std::string_view, Computation> table = {
      {"add", lanewise([](T a, T b) { return a + b; })},
      {"sub", lanewise([](T a, T b) { return a - b; })},
      {"mul", lanewise([](T a, T b) { return a * b; })},
      {"mad", lanewise([](T a, T b, T c) { return (a * b) + c; })},
      {"neg", lanewise([](T a) { return T{0} - a; })}};
  return table.contains(name) ? table.at(name) : Computation();
}

template <typename T>
Computation extreme(std::string_view name) {
  return name == "min" ? lanewise([](T a, T b) { return a < b ? a : b; })
                       : lanewise([](T a, T b) { return a > b ? a : b; });
}

template <typename T, typename Wide>
Computation product_of_words(bool is_high) {
  return is_high ? lanewise([](T a, T b) { return static_cast<T>(Wide{a} * b >> 32); })
                 : lanewise([](T a, T b) { return Wide{a} * b; });
}

// mul and mad, for the high half of the product or for all of it.
void decode_long_product(Decoder& decoder, Type type, bool is_high) {
  const std::vector<Operand> inputs = decoder.inputs_from(1, type);
  const bool adds = inputs.size() == 3;
  if (type.bits != 32) {
    decoder.emit_scalar(
        [=](Bits a, Bits b, Bits c, Bits /*d*/) {
          return (is_high ? high_product(a, b, type) : type.extend(a) * type.extend(b)) +
                 (adds ? c : 0);
        },
        decoder.output(0), inputs);
    return;
  }
  const Computation product = type.is_signed()
                                  ? product_of_words<std::int32_t, std::int64_t>(is_high)
                                  : product_of_words<std::uint32_t, Bits>(is_high);
  if (adds) {
    decoder.emit(is_high ? wrapping_operation<std::uint32_t>("add") : address_addition(),
                 decoder.output(0), {decoder.compute(product, {inputs[0], inputs[1]}), inputs[2]});
  } else {
    decoder.emit(product, decoder.output(0), inputs);
  }
}

// add, sub and mad, with a carry or a borrow in, out, or both.
void decode_with_carry(Decoder& decoder, Type type, bool takes_carry, bool gives_carry) {
  const std::string_view name = decoder.opcode.name().substr(0, 3);
  const bool is_high = decoder.opcode.take_any({"lo", "hi"}) == "hi";
  std::vector<Operand> inputs = decoder.inputs_from(1, type);
  inputs.push_back(takes_carry ? decoder.carry_flag() : decoder.constant(0));
  const Type word{Family::unsigned_integer, type.bits};
  const auto action = [=](Interpreter& machine, const Instruction& instruction, Mask lanes) {
    for (const unsigned lane : LanesIn(lanes)) {
      const auto input = [&](std::size_t i) {
        return machine.read(instruction.inputs[i]).get(lane);
      };
      const bool multiplies = name == "mad";
      const Bits product = is_high ? high_product(input(0), input(1), type) : input(0) * input(1);
      const Exact first = word.extend(multiplies ? product : input(0));
      const Exact rest =
          Exact{word.extend(input(multiplies ? 2 : 1))} + (input(multiplies ? 3 : 2) & 1);
      const Exact result = name == "sub" ? first - rest : first + rest;
      machine.write(instruction.outputs[0]).set(lane, result);
      machine.write(instruction.outputs[1]).set(lane, result >> type.bits & 1);
    }
  };
  decoder.emit(action,
               {decoder.output(0), gives_carry ? decoder.carry_flag() : decoder.temporary()},
               inputs);
}

void decode_division(Decoder& decoder, Type type, bool is_remainder) {
  const auto action = [=](Interpreter& machine, const Instruction& instruction, Mask lanes) {
    for (const unsigned lane : LanesIn(lanes)) {
      const Bits a = type.extend(machine.read(instruction.inputs[0]).get(lane));
      const Bits b = type.extend(machine.read(instruction.inputs[1]).get(lane));
      if (b == 0 && !machine.line().is_in_library) {
        machine.fail(division_by_zero(), lane);
      }
      Bits quotient = ~Bits{0};
      if (type.is_signed() && b != 0) {
        quotient = b == ~Bits{0} ? -a : static_cast<std::int64_t>(a) / static_cast<std::int64_t>(b);
      } else if (b != 0) {
        quotient = a / b;
      }
      machine.write(instruction.outputs[0]).set(lane, is_remainder ? a - (quotient * b) : quotient);
    }
  };
  decoder.emit(action, {decoder.output(0)}, decoder.inputs_from(1, type));
}

// The dot product of the bytes of `b` with the bytes or halves of `a`.
ScalarFunction dot_product(Opcode& opcode) {
  const unsigned count = opcode.name() == "dp4a" ? 4 : 2;
  const unsigned first_byte = opcode.take_any({"lo", "hi"}) == "hi" ? 2 : 0;
  const Type of_a{opcode.type(0).family, 32 / count};
  const Type of_b{opcode.type(1).family, 8};
  return [=](Bits a, Bits b, Bits sum, Bits /*d*/) {
    for (unsigned i = 0; i < count; ++i) {
      sum += of_a.extend(a >> (of_a.bits * i)) * of_b.extend(b >> (8 * (first_byte + i)));
    }
    return sum;
  };
}

ScalarFunction product_of_24_bits(Opcode& opcode) {
  const Type narrow{opcode.type().family, 24};
  const unsigned shift = opcode.take_any({"lo", "hi"}) == "hi" ? 16 : 0;
  const bool adds = opcode.name() == "mad24";
  return [=](Bits a, Bits b, Bits c, Bits /*d*/) {
    return (narrow.extend(a) * narrow.extend(b) >> shift) + (adds ? c : 0);
  };
}

// On each element of a type that may be packed.
ScalarFunction exact_operation(Opcode& opcode) {
  using Operation = Exact (*)(Exact, Exact, Exact);
  static const std::map<std::string_view, Operation> table = {
      {"add", [](Exact a, Exact b, Exact) { return a + b; }},
      {"sub", [](Exact a, Exact b, Exact) { return a - b; }},
      {"min", [](Exact a, Exact b, Exact) { return std::min(a, b); }},
      {"max", [](Exact a, Exact b, Exact) { return std::max(a, b); }},
      {"abs", [](Exact a, Exact, Exact) { return a < 0 ? -a : a; }},
      {"sad", [](Exact a, Exact b, Exact c) { return (a < b ? b - a : a - b) + c; }}};
  if (!table.contains(opcode.name())) {
    return nullptr;
  }
  const Type type = opcode.type();
  const Exact most = Exact{1} << (opcode.take("sat") ? type.bits - 1 : 100);
  const Exact least = opcode.take("relu") ? 0 : -most;
  return [=, operation = table.at(opcode.name())](Bits a, Bits b, Bits c, Bits /*d*/) {
    Bits result = 0;
    for (unsigned shift = 0; shift < type.bits * type.elements; shift += type.bits) {
      const Exact value =
          operation(exact(a >> shift, type), exact(b >> shift, type), exact(c >> shift, type));
      result |= Type{.bits = type.bits}.extend(std::clamp(value, least, most - 1)) << shift;
    }
    return result;
  };
}

Computation plain_integer_operation(Opcode& opcode) {
  const std::string_view name = opcode.name();
  const Type type = opcode.type();
  opcode.take("lo");
  if (opcode.has_modifiers_left() || type.elements != 1) {
    return {};
  }
  if ((name == "min" || name == "max") && type.bits == 32) {
    return type.is_signed() ? extreme<std::int32_t>(name) : extreme<std::uint32_t>(name);
  }
  return type.bits == 64 ? wrapping_operation<Bits>(name) : wrapping_operation<std::uint32_t>(name);
}

bool decode_rare_integer(Decoder& decoder) {
  Opcode& opcode = decoder.opcode;
  const std::string_view name = opcode.name();
  ScalarFunction function;
  if (name == "dp4a" || name == "dp2a") {
    function = dot_product(opcode);
  } else if (name == "mul24" || name == "mad24") {
    function = product_of_24_bits(opcode);
  } else {
    function = exact_operation(opcode);
  }
  if (function) {
    decoder.emit_scalar(function, decoder.output(0), decoder.inputs_from(1, opcode.type()));
  }
  return static_cast<bool>(function);
}

}  // namespace

Computation address_addition() {
  return wrapping_operation<Bits>("add");
}

bool decode_integer(Decoder& decoder) {
  Opcode& opcode = decoder.opcode;
  const std::string_view name = opcode.name();
  constexpr std::array<std::string_view, 18> names = {
      "add", "sub", "mul",  "mad",  "neg",  "min",  "max",  "abs",   "sad",
      "div", "rem", "addc", "subc", "madc", "dp4a", "dp2a", "mul24", "mad24"};
  if (std::ranges::count(names, name) == 0 || opcode.type().is_real()) {
    return false;
  }
  const Type type = opcode.type();
  const bool takes_carry = name.ends_with('c');
  if (const bool gives_carry = opcode.take("cc"); gives_carry || takes_carry) {
    decode_with_carry(decoder, type, takes_carry, gives_carry);
  } else if (name == "div" || name == "rem") {
    decode_division(decoder, type, name == "rem");
  } else if (name.size() > 3) {  // NOLINT(bugprone-branch-clone): the next two would misread it.
    return decode_rare_integer(decoder);
  } else if (const std::string_view part = opcode.take_any({"hi", "wide"}); !part.empty()) {
    decode_long_product(decoder, type, part == "hi");
  } else if (const Computation plain = plain_integer_operation(opcode); plain.function != nullptr) {
    decoder.emit(plain, decoder.output(0), decoder.inputs_from(1, type)).dependence =
        name == "mul" ? Dependence::product : Dependence::any;
  } else {
    return decode_rare_integer(decoder);
  }
  return true;
}

}  // namespace gpusim::ptx
