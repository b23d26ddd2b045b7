// Checks where a kernel's access goes, and passes it on to the race detector and the counters.
#pragma once

#include "gpusim/runtime/grid.hpp"

namespace gpusim {

// A store that races, unless it turns out to leave the memory as it was.
struct PossibleRace {
  Address address;
  std::size_t bytes;
  const Region* region;
  Shadow* shadow;
  Access earlier;  // If there is none, the store is only recorded as one that changed nothing.
  Access mine;
};

// One access by some lanes of a warp. It is large, so a front end uses one again and again.
struct WarpAccess {
  // What is the same for all lanes.
  struct Kind {
    Use use = Use::read;
    std::size_t bytes = 0;
    std::uint8_t widest = 16;  // The most that one instruction could move, as the type shows.
    bool is_atomic = false;
    bool is_volatile = false;
    bool is_block_scoped = false;
    bool bypasses_cache = false;
    bool may_be_guessed = false;
    bool may_merge_in_global = true;  // With its neighbours: see traffic.cpp.
    bool may_merge_in_shared = true;
    bool is_counted = true;
    bool is_in_library = false;      // In Thrust or CUB: see races.cpp.
    std::uint32_t unused_bytes = 0;  // A bit for each that a load takes and the source does not.

    bool operator==(const Kind&) const = default;
  };

  Kind kind;
  Site* site = nullptr;
  Mask lanes = 0;
  std::array<Address, 32> addresses;

  // The results. An entry of an array is valid only for the lanes of the mask before it.
  Mask reads_unwritten = 0;
  std::array<std::uint32_t, 32> unwritten_bytes;  // A bit for each of the first 32.
  const Site* undefined_store = nullptr;          // If that is what left them undefined.
  Mask may_race = 0;
  std::array<PossibleRace, 32> possible_races;
};

// Call it just before the access is made.
void serve_access(Warp& warp, WarpAccess& access);

// Only counts the access of these lanes, in the memory of the region.
void count_access(Warp& warp, const WarpAccess& access, Mask lanes, const Region& region);

// The running block's copy of a shared variable. It starts unwritten.
SharedVariable& use_shared(Block& block, Region& region);

// For an access that is not wholly inside a live region. `place` says who makes it.
[[noreturn]] void report_bad_address(Address address, std::size_t bytes, Place place);

void free_in_kernel(Warp& warp, Address memory, const Site* site);

}  // namespace gpusim
