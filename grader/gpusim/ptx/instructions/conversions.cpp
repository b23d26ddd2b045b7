// `cvt`, between all integer and floating-point types.
#include <cmath>

#include "gpusim/ptx/instructions/families.hpp"
#include "gpusim/ptx/instructions/lanewise.hpp"
#include "gpusim/ptx/instructions/reals.hpp"

namespace gpusim::ptx {
namespace {

template <typename Narrow>
Computation extension_from() {
  return lanewise([](std::uint32_t a) { return std::int64_t{static_cast<Narrow>(a)}; });
}

Computation extension_of(Type type) {
  switch (type.bits) {
    case 8:
      return type.is_signed() ? extension_from<std::int8_t>() : extension_from<std::uint8_t>();
    case 16:
      return type.is_signed() ? extension_from<std::int16_t>() : extension_from<std::uint16_t>();
    case 32:
      return type.is_signed() ? extension_from<std::int32_t>() : extension_from<std::uint32_t>();
    default:
      return copy_of(type);
  }
}

long double integer_value(Bits bits, Type type) {
  return type.is_signed() ? static_cast<long double>(static_cast<std::int64_t>(type.extend(bits)))
                          : static_cast<long double>(type.extend(bits));
}

// The nearest that the type has. `value` is whole.
Bits saturated(long double value, Type type) {
  const Bits most = Type{.bits = type.bits - (type.is_signed() ? 1 : 0)}.extend(~Bits{0});
  if (value >= 0) {
    return value >= most ? most : static_cast<Bits>(value);
  }
  return type.is_signed() ? static_cast<std::int64_t>(std::max(value, -1.0L - most)) : 0;
}

void decode_between_integers(Decoder& decoder, Type to, Type from) {
  const Operand input = decoder.input(1, from);
  if (decoder.opcode.take("sat")) {
    decoder.emit_scalar(
        [=](Bits a, Bits, Bits, Bits) { return saturated(integer_value(a, from), to); },
        decoder.output(0), {input});
  } else {
    decoder.emit(extension_of(to.bits <= from.bits ? to : from), decoder.output(0), {input});
  }
}

// Two saturated values go in at the low end of the third input, the first above the second.
void decode_saturating_pack(Decoder& decoder, Type to, Type from) {
  decoder.opcode.take("sat");
  decoder
      .emit_scalar(
          [=](Bits a, Bits b, Bits c, Bits /*d*/) {
            for (const Bits value : {a, b}) {
              c = c << to.bits |
                  Type{.bits = to.bits}.extend(saturated(integer_value(value, from), to));
            }
            return c;
          },
          decoder.output(0), decoder.inputs_from(1, from))
      .dependence = Dependence::all;
}

template <typename Real>
Computation real_from_integer(Type from) {
  if (from.bits == 64) {
    return from.is_signed() ? lanewise([](std::int64_t a) { return static_cast<Real>(a); })
                            : lanewise([](Bits a) { return static_cast<Real>(a); });
  }
  return from.is_signed() ? lanewise([](std::int32_t a) { return static_cast<Real>(a); })
                          : lanewise([](std::uint32_t a) { return static_cast<Real>(a); });
}

void decode_integer_to_real(Decoder& decoder, Type to, Type from) {
  const RealOptions options(decoder.opcode);
  const Operand input = decoder.input(1, from);
  if (options.is_plain() && (to == f32 || to == f64)) {
    decoder.emit(to == f32 ? real_from_integer<float>(from) : real_from_integer<double>(from),
                 decoder.output(0), {from.bits < 32 ? widened(decoder, input, from) : input});
    return;
  }
  decoder.emit_scalar(
      [=](Bits a, Bits, Bits, Bits) {
        const long double value = integer_value(a, from);
        return options.write(to == f32 ? static_cast<float>(value) : static_cast<double>(value),
                             to);
      },
      decoder.output(0), {input}, options.rounding);
}

using Rounding = double (*)(double);

Rounding take_integer_rounding(Opcode& opcode) {
  static const std::map<std::string_view, Rounding> table = {
      {"", [](double value) { return value; }},
      {"rni", [](double value) { return std::nearbyint(value); }},
      {"rzi", [](double value) { return std::trunc(value); }},
      {"rmi", [](double value) { return std::floor(value); }},
      {"rpi", [](double value) { return std::ceil(value); }}};
  return table.at(opcode.take_any({"rni", "rzi", "rmi", "rpi"}));
}

void decode_real_to_integer(Decoder& decoder, Type to, Type from) {
  const Rounding round = take_integer_rounding(decoder.opcode);
  const RealOptions options(decoder.opcode);
  decoder.emit_scalar(
      [=](Bits a, Bits, Bits, Bits) -> Bits {
        const double value = round(options.read(a, from));
        if (std::isnan(value)) {
          return from.bits == 64 || to.bits == 64 ? to.extend(Bits{1} << (to.bits - 1)) : 0;
        }
        const bool is_ordinary =
            to.bits >= 32 && value >= (to.is_signed() ? -2e9 : 0) && value <= 2e9;
        return is_ordinary ? static_cast<std::int64_t>(value) : saturated(value, to);
      },
      decoder.output(0), {decoder.input(1, from)});
}

// A packed result is made of two inputs, the first of which gives the high half, or of a packed
// one.
void decode_between_reals(Decoder& decoder, Type to, Type from) {
  Opcode& opcode = decoder.opcode;
  const bool is_to_integer = opcode.has_any({"rni", "rzi", "rmi", "rpi"});
  const Rounding round = take_integer_rounding(opcode);
  const RealOptions options(opcode);
  const std::vector<Operand> inputs = decoder.inputs_from(1, from);
  if (!is_to_integer && options.is_plain() &&
      ((to == f64 && from == f32) || (to == f32 && from == f64))) {
    decoder.emit(to == f64 ? lanewise([](float a) { return double{a}; })
                           : lanewise([](double a) { return static_cast<float>(a); }),
                 decoder.output(0), inputs);
    return;
  }
  const double most = opcode.take("satfinite") ? largest_finite(to) : HUGE_VAL;
  // Ties go away from zero, if the value is first made a little larger.
  const double nudge = opcode.take("rna") ? 1 + 0x1p-40 : 1;
  const auto convert = [=](Bits bits) {
    return options.write(std::clamp(round(options.read(bits, from)) * nudge, -most, most), to);
  };
  decoder
      .emit_scalar(
          [=](Bits a, Bits b, Bits, Bits) {
            if (to.elements == 1) {
              return convert(a);
            }
            return from.elements == 2 ? convert(a >> from.bits) << to.bits | convert(a)
                                      : convert(a) << to.bits | convert(b);
          },
          decoder.output(0), inputs, options.rounding)
      .dependence = Dependence::all;
}

}  // namespace

Operand widened(Decoder& decoder, Operand narrow, Type type) {
  return decoder.compute(extension_of(type), {narrow});
}

bool decode_conversion(Decoder& decoder) {
  if (decoder.opcode.name() != "cvt") {
    return false;
  }
  const Type to = decoder.opcode.type(0);
  const Type from = decoder.opcode.type(1);
  if (decoder.opcode.take("pack")) {
    decode_saturating_pack(decoder, to, from);
  } else if (to.is_real()) {
    (from.is_real() ? decode_between_reals : decode_integer_to_real)(decoder, to, from);
  } else {
    (from.is_real() ? decode_real_to_integer : decode_between_integers)(decoder, to, from);
  }
  return true;
}

}  // namespace gpusim::ptx
