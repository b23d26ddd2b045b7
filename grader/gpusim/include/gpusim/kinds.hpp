// The kinds of memory and of warp operations, which kernels and the runtime both name.
#pragma once

#include <cstdint>

namespace gpusim {

enum class Space : std::uint8_t { global, constant, managed, pinned, shared };

enum class WarpOperation : std::uint8_t {
  sync,
  shuffle,
  shuffle_up,
  shuffle_down,
  shuffle_xor,
  ballot,
  match,
  add,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
  active_mask,
};

}  // namespace gpusim
