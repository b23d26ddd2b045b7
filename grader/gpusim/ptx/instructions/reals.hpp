// Floating-point values of every width, as doubles, which can hold them all.
#pragma once

#include "gpusim/ptx/opcode.hpp"

namespace gpusim::ptx {

// Of one element, in the low bits.
double to_double(Bits bits, Type type);

// Rounds as <cfenv> says. A value that is too large gives infinity, or NaN in e4m3.
Bits from_double(double value, Type type);

double largest_finite(Type type);

// The modifiers that most floating-point instructions may have.
struct RealOptions {
  int rounding = 0;  // As in <cfenv>.
  bool flushes_subnormals = false;
  bool saturates = false;  // To [0, 1].
  bool is_rectified = false;

  explicit RealOptions(Opcode& opcode);
  bool is_plain() const;

  double read(Bits bits, Type type) const;
  Bits write(double value, Type type) const;
};

}  // namespace gpusim::ptx
