// Logic, shifts and bit fields.
#include "gpusim/ptx/instructions/families.hpp"
#include "gpusim/ptx/instructions/lanewise.hpp"
#include "gpusim/ptx/interpreter.hpp"

namespace gpusim::ptx {
namespace {

using Word = std::uint32_t;

template <typename T>
Computation logic_on(std::string_view name) {
  const std::map<std::string_view, Computation> table = {
      {"and", lanewise([](T a, T b) { return a & b; })},
      {"or", lanewise([](T a, T b) { return a | b; })},
      {"xor", lanewise([](T a, T b) { return a ^ b; })},
      {"not", lanewise([](T a) { return ~a; })}};
  return table.at(name);
}

void decode_logic(Decoder& decoder, std::string_view name, Type type) {
  Computation computation = type.bits == 64 ? logic_on<Bits>(name) : logic_on<Word>(name);
  Dependence dependence = name == "or" ? Dependence::all : Dependence::any;
  if (type.is_predicate()) {
    computation = logic_on_predicates(name);
    dependence = name == "or" ? Dependence::disjunction : dependence;
  }
  dependence = name == "and" ? Dependence::product : dependence;
  if (const Term& mask = decoder.term(decoder.term_count() - 1);
      !type.is_predicate() && mask.kind == Term::Kind::integer) {
    // It may set or clear a bit field in a word that is otherwise unwritten.
    const bool clears_field = name == "and" && (mask.value >> (type.bits - 1) & 1) != 0;
    dependence = name == "or" || clears_field ? Dependence::own : dependence;
  }
  decoder.emit(computation, decoder.output(0), decoder.inputs_from(1, type)).dependence =
      dependence;
}

template <typename T>
Computation shift_of(bool is_left, bool is_signed) {
  constexpr Word bits = 8 * sizeof(T);
  if (is_left) {
    return lanewise([](T a, Word by) { return by < bits ? a << (by % bits) : 0; });
  }
  return is_signed ? lanewise([](std::make_signed_t<T> a, Word by) {
    return a >> (by < bits ? by : bits - 1);
  })
                   : lanewise([](T a, Word by) { return by < bits ? a >> (by % bits) : 0; });
}

// PTX defines a shift by too many bits, and C++ does not. The compiler may compute one that the
// program then leaves aside, so only the use of its result is a fault.
void check_shift(Interpreter& machine, const Instruction& instruction, Mask lanes, unsigned bits) {
  const Register& distances = machine.read(instruction.inputs[1]);
  for (const unsigned lane : LanesIn(lanes)) {
    const Word distance = distances.low[lane];
    machine.write(instruction.outputs[0]).set(lane, machine.read(instruction.inputs[0]).get(lane));
    if (distance >= bits) {
      const Origin origin{.kind = Origin::Kind::shift, .detail = distance, .width = bits};
      machine.make_undefined(instruction.outputs[0], lane, machine.new_origin(origin, lane));
    }
  }
}

void decode_shift(Decoder& decoder, bool is_left, Type type) {
  const Computation shift = type.bits == 64 ? shift_of<Bits>(is_left, type.is_signed())
                                            : shift_of<Word>(is_left, type.is_signed());
  const Operand value = decoder.input(1, type);
  const Operand distance = decoder.input(2, u32);
  const std::vector inputs = {type.bits < 32 ? widened(decoder, value, type) : value, distance};
  // A shift of 128 bits becomes shifts of its halves, which rely on PTX's rule.
  const bool may_be_half = type.bits == 64 && decoder.module().has_wide_integers();
  if (distance < 0 || type.bits < 32 || !decoder.line().is_users_own ||
      decoder.is_inline_assembly() || may_be_half) {
    decoder.emit(shift, decoder.output(0), inputs);
    return;
  }
  decoder.emit([bits = type.bits](Interpreter& machine, const Instruction& instruction,
                                  Mask lanes) { check_shift(machine, instruction, lanes, bits); },
               {decoder.output(0)}, {decoder.compute(shift, inputs), distance});
}

Computation funnel_shift(Opcode& opcode) {
  const bool is_left = opcode.take_any({"l", "r"}) == "l";
  if (opcode.take_any({"wrap", "clamp"}) == "wrap") {
    return is_left ? lanewise([](Word low, Word high, Word by) {
      return static_cast<Word>((Bits{high} << 32 | low) << (by % 32) >> 32);
    })
                   : lanewise([](Word low, Word high, Word by) {
                       return static_cast<Word>((Bits{high} << 32 | low) >> (by % 32));
                     });
  }
  return is_left ? lanewise([](Word low, Word high, Word by) {
    return static_cast<Word>((Bits{high} << 32 | low) << std::min(by, 32U) >> 32);
  })
                 : lanewise([](Word low, Word high, Word by) {
                     return static_cast<Word>((Bits{high} << 32 | low) >> std::min(by, 32U));
                   });
}

Bits low_bits(Bits count) {
  return count >= 64 ? ~Bits{0} : (Bits{1} << count) - 1;
}

// The bits that an operation on a type computes from up to four inputs.
using BitFunction = Bits (*)(Type type, Bits a, Bits b, Bits c, Bits d);

Bits extract_field(Type type, Bits a, Bits start, Bits length, Bits /*d*/) {
  start &= 255;
  length &= 255;
  const Bits shifted = type.is_signed()
                           ? static_cast<std::int64_t>(type.extend(a)) >> std::min<Bits>(start, 63)
                           : (type.extend(a) & ~low_bits(start)) >> (start % 64);
  return length == 0
             ? 0
             : Type{type.family, static_cast<unsigned>(std::min<Bits>(length, 64))}.extend(shifted);
}

Bits insert_field(Type /*type*/, Bits field, Bits into, Bits start, Bits length) {
  start &= 255;
  const Bits mask = start >= 64 ? 0 : low_bits(length & 255) << start;
  return (into & ~mask) | ((field << (start % 64)) & mask);
}

Bits permute_bytes(Type /*type*/, Bits a, Bits b, Bits selectors, Bits /*d*/) {
  const Bits bytes = (b << 32) | static_cast<Word>(a);
  Bits result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    const Bits selector = selectors >> (4 * i);
    const Bits byte = bytes >> (8 * (selector & 7)) & 255;
    result |= ((selector & 8) != 0 ? (byte >> 7) * 255 : byte) << (8 * i);
  }
  return result;
}

// Each mode of `prmt` is a choice among four sets of selectors.
template <Bits Selectors>
Bits permute_by_mode(Type type, Bits a, Bits b, Bits choice, Bits /*d*/) {
  return permute_bytes(type, a, b, Selectors >> (choice % 4 * 16), 0);
}

BitFunction take_permutation(Opcode& opcode) {
  static const std::map<std::string_view, BitFunction> modes = {
      {"", permute_bytes},
      {"f4e", permute_by_mode<0x6543'5432'4321'3210>},
      {"b4e", permute_by_mode<0x0123'7012'6701'5670>},
      {"rc8", permute_by_mode<0x3333'2222'1111'0000>},
      {"ecl", permute_by_mode<0x3333'3222'3211'3210>},
      {"ecr", permute_by_mode<0x3210'2210'1110'0000>},
      {"rc16", permute_by_mode<0x3232'1010'3232'1010>}};
  return modes.at(opcode.take_any({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"}));
}

template <bool Wraps>
Bits extend_field(Type type, Bits a, Bits length, Bits /*c*/, Bits /*d*/) {
  return extract_field(type, a, 0, Wraps ? length % 32 : std::min(static_cast<Word>(length), 32U),
                       0);
}

Bits look_up_logic(Type /*type*/, Bits a, Bits b, Bits c, Bits table) {
  Bits result = 0;
  for (unsigned row = 0; row < 8; ++row) {
    const auto literal = [&](Bits value, unsigned bit) {
      return (row & bit) != 0 ? value : ~value;
    };
    result |= (table >> row & 1) != 0 ? literal(a, 4) & literal(b, 2) & literal(c, 1) : 0;
  }
  return result;
}

Bits reverse_bits(Type type, Bits a, Bits /*b*/, Bits /*c*/, Bits /*d*/) {
  Bits result = 0;
  for (unsigned i = 0; i < type.bits; ++i) {
    result = result << 1 | (a >> i & 1);
  }
  return result;
}

// The highest bit that is not a sign bit, or -1.
Bits find_highest(Type type, Bits a, Bits /*b*/, Bits /*c*/, Bits /*d*/) {
  a = type.extend(a);
  return Bits{0} + std::bit_width(type.is_signed() && a >> 63 != 0 ? ~a : a) - 1;
}

Bits find_nth_set(Type /*type*/, Bits mask, Bits base, Bits count, Bits /*d*/) {
  const auto wanted = static_cast<std::int32_t>(count);
  int left = std::max(std::abs(wanted), 1);
  for (auto bit = static_cast<Word>(base); bit < 32; bit += wanted > 0 ? 1 : -1) {
    left -= static_cast<int>(mask >> bit & 1);
    if (left == 0 || wanted == 0) {
      return left == 0 ? bit : ~Bits{0};
    }
  }
  return ~Bits{0};
}

BitFunction bit_function(Opcode& opcode) {
  static const std::map<std::string_view, BitFunction> table = {
      {"bfe", extract_field},
      {"bfi", insert_field},
      {"lop3", look_up_logic},
      {"brev", reverse_bits},
      {"bfind", find_highest},
      {"fns", find_nth_set},
      {"popc",
       [](Type type, Bits a, Bits, Bits, Bits) -> Bits { return std::popcount(type.extend(a)); }},
      {"clz",
       [](Type type, Bits a, Bits, Bits, Bits) -> Bits {
         return type.bits - std::bit_width(type.extend(a));
       }},
      {"cnot",
       [](Type type, Bits a, Bits, Bits, Bits) -> Bits { return type.extend(a) == 0 ? 1 : 0; }}};
  const std::string_view name = opcode.name();
  if (name == "prmt") {
    return take_permutation(opcode);
  }
  if (name == "szext") {
    return opcode.take_any({"wrap", "clamp"}) == "wrap" ? extend_field<true> : extend_field<false>;
  }
  if (name == "bfind" && opcode.take("shiftamt")) {
    return [](Type type, Bits a, Bits, Bits, Bits) {
      const Bits bit = find_highest(type, a, 0, 0, 0);
      return bit == ~Bits{0} ? bit : type.bits - 1 - bit;
    };
  }
  if (name == "bmsk" && opcode.take("clamp")) {
    return [](Type, Bits start, Bits length, Bits, Bits) {
      return low_bits(static_cast<Word>(length)) << std::min(static_cast<Word>(start), 32U);
    };
  }
  if (name == "bmsk" && opcode.take("wrap")) {
    return [](Type, Bits start, Bits length, Bits, Bits) {
      return low_bits(length % 32) << start % 32;
    };
  }
  return table.contains(name) ? table.at(name) : nullptr;
}

}  // namespace

// The first word of a register holds all lanes of a predicate.
Computation logic_on_predicates(std::string_view name) {
  return {logic_on<Word>(name).function, Width::truth};
}

Computation logical_not() {
  return logic_on_predicates("not");
}

bool decode_bitwise(Decoder& decoder) {
  Opcode& opcode = decoder.opcode;
  const std::string_view name = opcode.name();
  if (name == "and" || name == "or" || name == "xor" || name == "not") {
    decode_logic(decoder, name, opcode.type());
  } else if (name == "shl" || name == "shr") {
    decode_shift(decoder, name == "shl", opcode.type());
  } else if (name == "shf") {
    decoder.emit(funnel_shift(opcode), decoder.output(0), decoder.inputs_from(1, u32)).dependence =
        Dependence::all;
  } else if (const BitFunction function = bit_function(opcode)) {
    const Type type = opcode.type();
    decoder
        .emit_scalar([=](Bits a, Bits b, Bits c, Bits d) { return function(type, a, b, c, d); },
                     decoder.output(0), decoder.inputs_from(1, type))
        .dependence =
        name == "bfi" || name == "prmt" || name == "lop3" ? Dependence::all : Dependence::any;
  } else {
    return false;
  }
  return true;
}

}  // namespace gpusim::ptx
