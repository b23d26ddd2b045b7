// The order in which the blocks of a launch start.
//
// A GPU starts blocks roughly by their numbers, and single-pass scans rely on that, but those that
// are resident together run in any order. So the blocks are taken in groups that fit on the device,
// and only the order within a group varies: reversed, mixed and forward, from one launch of a
// kernel to its next.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>

namespace gpusim {

class BlockOrder {
 public:
  BlockOrder() = default;
  BlockOrder(std::uint64_t blocks, std::uint64_t resident, unsigned earlier_launches)
      : blocks_(blocks),
        group_(std::min(resident, largest_group)),
        kind_(static_cast<Kind>(earlier_launches % 3)) {}

  // The number of the block that starts after `started` others.
  std::uint64_t block_after(std::uint64_t started) const {
    if (kind_ == Kind::forward) {
      return started;
    }
    const std::uint64_t place = started % group_;
    const std::uint64_t first = started - place;
    const std::uint64_t size = std::min(group_, blocks_ - first);
    if (kind_ == Kind::mixed) {
      std::uint64_t stride = (size * 5 / 8) + 1;
      while (std::gcd(stride, size) != 1) {
        ++stride;
      }
      return first + (((size / 2) + (place * stride)) % size);
    }
    return first + size - 1 - place;
  }

  bool reverses_warps() const { return kind_ == Kind::mixed; }

 private:
  enum class Kind : std::uint8_t { reversed, mixed, forward };

  // Where blocks wait for earlier ones, a whole group is resident, and takes memory.
  static constexpr std::uint64_t largest_group = 16;

  std::uint64_t blocks_ = 1;
  std::uint64_t group_ = 1;
  Kind kind_ = Kind::forward;
};

}  // namespace gpusim
