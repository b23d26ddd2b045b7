// Sets of bytes in a rank's memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace forkjoin::mpi {

struct Block {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;

  std::size_t size() const { return end - begin; }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): MPI computes addresses as integers.
  char* data() const { return reinterpret_cast<char*>(begin); }
  bool overlaps(const Block& other) const { return begin < other.end && other.begin < end; }
  auto operator<=>(const Block&) const = default;
};

using Blocks = std::vector<Block>;

inline Block block_at(const void* start, std::size_t size) {
  const auto begin = reinterpret_cast<std::uintptr_t>(start);
  return {begin, begin + size};
}

// Sorts them, and joins those that touch. Returns whether any two shared a byte.
inline bool merge_blocks(Blocks& blocks) {
  std::ranges::sort(blocks);
  bool overlap = false;
  std::size_t kept = 0;
  for (const Block& block : blocks) {
    if (kept > 0 && block.begin <= blocks[kept - 1].end) {
      overlap |= block.begin < blocks[kept - 1].end;
      blocks[kept - 1].end = std::max(blocks[kept - 1].end, block.end);
    } else {
      blocks[kept++] = block;
    }
  }
  blocks.resize(kept);
  return overlap;
}

// What MPI does with a buffer.
enum class Use : std::uint8_t { read, write };

}  // namespace forkjoin::mpi
