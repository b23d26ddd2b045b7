// PTX's types and state spaces.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace gpusim::ptx {

// Any value of up to 64 bits.
using Bits = std::uint64_t;

enum class Family : std::uint8_t { untyped, unsigned_integer, signed_integer, real, predicate };

struct Type {
  Family family = Family::untyped;
  unsigned bits = 32;     // Of one element.
  unsigned elements = 1;  // 2 for a packed type, such as f16x2.
  unsigned exponent = 0;  // The bits of these two fields, if it is real.
  unsigned mantissa = 0;

  bool operator==(const Type&) const = default;
  unsigned bytes() const { return bits * elements / 8; }
  bool is_real() const { return family == Family::real; }
  bool is_signed() const { return family == Family::signed_integer; }
  bool is_predicate() const { return family == Family::predicate; }
  Type element() const { return {family, bits, 1, exponent, mantissa}; }

  // The low bits of `value`, with the sign or zeros above them.
  Bits extend(Bits value) const {
    const unsigned unused = 64 - bits;
    return is_signed() ? static_cast<std::int64_t>(value << unused) >> unused
                       : value << unused >> unused;
  }
};

constexpr Type u32{Family::unsigned_integer, 32};
constexpr Type u64{Family::unsigned_integer, 64};
constexpr Type f32{Family::real, 32, 1, 8, 23};
constexpr Type f64{Family::real, 64, 1, 11, 52};
constexpr Type predicate{Family::predicate, 1};

// The name has no dot.
std::optional<Type> type_named(std::string_view name);

enum class StateSpace : std::uint8_t {
  generic,
  global,
  constant,
  shared,
  local,
  parameter,
  registers
};

std::optional<StateSpace> space_named(std::string_view name);

}  // namespace gpusim::ptx
