#include "gpusim/ptx/instructions/reals.hpp"

#include <bit>
#include <cfenv>
#include <cmath>
#include <limits>

namespace gpusim::ptx {
namespace {

int bias_of(Type type) {
  return (1 << (type.exponent - 1)) - 1;
}

// It uses the largest exponent for numbers too.
bool has_no_infinity(Type type) {
  return type.exponent == 4;
}

// tf32 stands in the high bits of its word.
unsigned unused_bits(Type type) {
  return type.bits - 1 - type.exponent - type.mantissa;
}

Bits magnitude_bits(double value, Type type) {
  const Bits all_ones = (Bits{1} << (type.exponent + type.mantissa)) - 1;
  const Bits infinity =
      has_no_infinity(type) ? all_ones : all_ones >> type.mantissa << type.mantissa;
  if (!std::isfinite(value)) {
    return std::isnan(value) ? all_ones : infinity;
  }
  const int exponent =
      value == 0 ? 1 - bias_of(type) : std::max(std::ilogb(value), 1 - bias_of(type));
  const double steps =
      std::fabs(std::nearbyint(std::ldexp(value, static_cast<int>(type.mantissa) - exponent)));
  // A carry out of the mantissa goes into the exponent, as it should.
  const Bits bits =
      (static_cast<Bits>(exponent + bias_of(type) - 1) << type.mantissa) + static_cast<Bits>(steps);
  const int rounding = std::fegetround();
  const bool rounds_away =
      rounding == FE_TONEAREST || rounding == (value < 0 ? FE_DOWNWARD : FE_UPWARD);
  return std::min(bits, rounds_away ? infinity : infinity - 1);
}

double flushed(double value, Type type) {
  return type != f64 && std::fabs(value) < std::ldexp(1, 1 - bias_of(type))
             ? std::copysign(0, value)
             : value;
}

}  // namespace

double to_double(Bits bits, Type type) {
  if (type.bits == 64) {
    return std::bit_cast<double>(bits);
  }
  if (type.exponent == 8) {
    const auto word = static_cast<std::uint32_t>(bits << (32 - type.bits));
    return std::bit_cast<float>(word >> unused_bits(type) << unused_bits(type));
  }
  const int most = (1 << type.exponent) - 1;
  const int exponent = static_cast<int>(bits >> type.mantissa) & most;
  const Bits one = Bits{1} << type.mantissa;
  const Bits mantissa = bits & (one - 1);
  const int scale = std::max(exponent, 1) - bias_of(type) - static_cast<int>(type.mantissa);
  double value = static_cast<double>(mantissa + (exponent == 0 ? 0 : one)) *
                 std::bit_cast<double>(static_cast<Bits>(1023 + scale) << 52);
  if (exponent == most && (!has_no_infinity(type) || mantissa == one - 1)) {
    value = mantissa == 0 ? std::numeric_limits<double>::infinity()
                          : std::numeric_limits<double>::quiet_NaN();
  }
  return (bits >> (type.bits - 1) & 1) != 0 ? -value : value;
}

Bits from_double(double value, Type type) {
  if (type.bits == 64) {
    return std::bit_cast<Bits>(value);
  }
  if (type.mantissa == f32.mantissa) {
    return std::isnan(value) ? 0x7FFFFFFF : std::bit_cast<std::uint32_t>(static_cast<float>(value));
  }
  const Bits sign = std::signbit(value) && !std::isnan(value) ? Bits{1} << (type.bits - 1) : 0;
  return sign | (magnitude_bits(value, type) << unused_bits(type));
}

double largest_finite(Type type) {
  return to_double(
      from_double(std::numeric_limits<double>::infinity(), type) - (Bits{1} << unused_bits(type)),
      type);
}

RealOptions::RealOptions(Opcode& opcode)
    : rounding(FE_TONEAREST),
      flushes_subnormals(opcode.take("ftz")),
      saturates(opcode.take("sat")),
      is_rectified(opcode.take("relu")) {
  const std::string_view mode = opcode.take_any({"rn", "rz", "rm", "rp", "approx", "full"});
  if (mode == "rz") {
    rounding = FE_TOWARDZERO;
  } else if (mode == "rm" || mode == "rp") {
    rounding = mode == "rm" ? FE_DOWNWARD : FE_UPWARD;
  }
}

bool RealOptions::is_plain() const {
  return rounding == FE_TONEAREST && !flushes_subnormals && !saturates && !is_rectified;
}

double RealOptions::read(Bits bits, Type type) const {
  const double value = to_double(bits, type);
  return flushes_subnormals ? flushed(value, type) : value;
}

Bits RealOptions::write(double value, Type type) const {
  if (saturates) {
    value = value > 0 ? std::min(value, 1.0) : 0;
  }
  if (is_rectified && value < 0) {
    value = 0;
  }
  return from_double(flushes_subnormals ? flushed(value, type) : value, type);
}

}  // namespace gpusim::ptx
