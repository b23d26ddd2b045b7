// Follows undefined values through a warp's registers, and reports one when it is used.
#pragma once

#include "gpusim/ptx/code.hpp"

namespace gpusim::ptx {

// Where an undefined value came from.
struct Origin {
  enum class Kind : std::uint8_t { unwritten_memory, copy_in_flight, absent_lane, shift };

  Kind kind = Kind::unwritten_memory;
  const Site* site = nullptr;
  Unit unit = 0;
  unsigned thread = 0;
  const Region* region = nullptr;
  Bits detail = 0;     // The address, the absent lane or the distance.
  unsigned width = 0;  // Of a shift.
};

// The lanes in which a register is undefined.
struct Undefined {
  Mask lanes = 0;
  std::array<std::uint32_t, 32> origins;
};

// Those of one launch, numbered from 1.
class Origins {
 public:
  std::uint32_t add(const Origin& origin);

  bool is_of_memory(std::uint32_t number) const {
    return origins_.at(number - 1).kind == Origin::Kind::unwritten_memory;
  }

  // `use` is where the value decides a branch or an address, or leaves the kernel.
  void report(std::uint32_t number, const Work& work, const Site* use) const;

  // A value in shared memory has the origin of the last undefined one that its store wrote.
  std::unordered_map<const Site*, std::uint32_t> of_stores;

 private:
  std::vector<Origin> origins_;
  std::unordered_map<const Site*, std::uint32_t> latest_;
};

// Before the instruction runs on the lanes that are `active`, of those that have `arrived`.
void follow_undefined_values(Interpreter& machine, const Instruction& instruction, Mask arrived,
                             Mask active);

}  // namespace gpusim::ptx
