// The state of a running launch: its blocks, their warps, and the lanes of each.
#pragma once

#include <bit>
#include <chrono>
#include <unordered_map>

#include "gpusim/runtime/fiber.hpp"
#include "gpusim/runtime/regions.hpp"
#include "gpusim/runtime/streams.hpp"
#include "gpusim/runtime/traffic.hpp"
#include "gpusim/warps.hpp"

// The kernel's threadIdx, blockIdx, blockDim and gridDim.
extern "C" {
extern uint3 gpusim_thread_index;
extern uint3 gpusim_block_index;
extern uint3 gpusim_block_size;
extern uint3 gpusim_grid_size;
}

namespace gpusim {

// A set of lanes, a bit for each.
using Mask = std::uint32_t;

inline unsigned first_of(Mask lanes) {
  return std::countr_zero(lanes);
}

// For `for (const unsigned lane : Each(mask))`.
class LanesIn {
 public:
  explicit LanesIn(Mask lanes) : lanes_(lanes) {}

  LanesIn begin() const { return *this; }
  static LanesIn end() { return LanesIn(0); }
  unsigned operator*() const { return first_of(lanes_); }
  void operator++() { lanes_ &= lanes_ - 1; }
  bool operator==(const LanesIn&) const = default;

 private:
  Mask lanes_;
};

struct Warp;
struct Block;
struct Grid;

// Why a lane that could go on has stopped.
enum class Stop : std::uint8_t { back_edge, access, warp_operation };

// The access that a lane is about to make.
struct PendingAccess {
  Address address = 0;
  std::size_t bytes = 0;
  Use use = Use::read;
  std::uint8_t widest = 16;  // The most that one instruction could move, as far as the type shows.
  bool is_atomic = false;
  bool may_be_guessed = false;
};

// What a lane passes to a shuffle, a vote or another operation of its warp.
struct WarpOperands {
  WarpOperation warp_operation = WarpOperation::sync;
  Mask mask = 0;
  std::uint64_t value = 0;
  unsigned lane = 0;
  int width = 32;
};

// A store that races, unless it turns out to leave the memory as it was.
struct PossibleRace {
  PendingAccess store;
  const Region* region = nullptr;
  Shadow* shadow = nullptr;
  Access earlier;
  Access mine;
  bool has_seen_load = false;
  std::array<char, 64> old{};
};

// Tells a lane that waits in a loop from one that works in a loop.
struct Spin {
  std::uint64_t state = 0;
  std::uint64_t progress = 0;
  unsigned checks = 0;
  bool is_polling = false;
  Address polled = 0;
  Position poll;
};

// The loop that a lane last iterated, and how often in a row since a barrier.
struct Loop {
  Position end;
  Address start = 0;
  unsigned iterations = 0;
};

struct alignas(64) Lane {
  static constexpr int spin_check_interval = 1024;

  explicit Lane(unsigned colour) : stack(colour) {}

  Position position() const {
    return back_edges_followed < back_edge_count ? back_edges[back_edges_followed] : at;
  }

  Stack stack;
  Warp* warp = nullptr;
  Position at;
  Address ending_call = 0;  // The frame of a function that has announced its return.
  int until_spin_check = spin_check_interval;
  std::uint8_t back_edge_count = 0;
  std::uint8_t back_edges_followed = 0;
  Stop stop = Stop::back_edge;
  bool has_polled = false;
  bool is_stuck = false;  // It has been in just this state before, and memory has not changed.
  bool has_possible_race = false;
  std::uint16_t thread = 0;  // Its number in the block.
  uint3 index{};
  Fiber fiber;
  // The back edges of loops that the lane has run past, and that its warp has yet to follow.
  std::array<Position, 8> back_edges;
  Loop loop;
  PendingAccess pending;
  std::array<std::pair<Address, Site*>, 2> last_reads;
  WarpOperands operands;
  std::uint64_t answer = 0;
  Spin spin;
  PossibleRace possible_race;
};

struct Warp {
  Block* block = nullptr;
  Grid* grid = nullptr;
  std::array<Lane*, 32> lanes{};

  // A living lane is in one of the next five sets.
  Mask alive = 0;
  Mask released = 0;  // Can run on at once.
  Mask ready = 0;     // Waits for its turn.
  Mask at_barrier = 0;
  Mask at_warp_operation = 0;
  Mask parked = 0;  // Spins, and lets others run.
  Mask ended = 0;   // Since the last barrier.
  std::uint64_t progress_when_parked = 0;

  // Accesses before these times are ordered: for the whole warp, and for [lane][by this lane].
  Time synced = 0;
  std::vector<std::array<Time, 32>> synced_pairs;
  Time fenced = 0;
  Time acquired = 0;  // Of the latest relaxed write that the warp has seen.

  std::vector<Request> open_requests;
};

// A `__shared__` variable is an ordinary static one, which the running block has to itself.
struct SharedVariable {
  Region* region = nullptr;
  Unit user = 0;
  Shadow shadow;
  std::vector<char> saved_bytes;
};

struct Block {
  Unit unit = 0;
  uint3 index{};
  std::chrono::steady_clock::time_point started;
  std::vector<std::unique_ptr<Lane>> lanes;  // Kept from one launch to the next.
  std::vector<Warp> warps;
  std::deque<SharedVariable> shared;
  Time synced = 0;
  Time acquired = 0;        // By any warp, before the last barrier.
  std::uint64_t votes = 0;  // At the last barrier.
};

// The accesses of a block that __threadfence has made visible to the others.
struct Fences {
  Time block = 0;
  std::array<Time, 32> warps{};
};

// A piece of a kernel's body, which holds its arguments.
struct alignas(64) Arguments {
  std::array<char, 64> bytes;
};

struct Grid {
  Kernel kernel;
  std::vector<Arguments> body;
  void (*call)(void*) = nullptr;
  Address kernel_address = 0;
  const Site* launched = nullptr;

  Launch launch;
  std::size_t shared_bytes = 0;
  Work work;
  Clock clock;
  Unit first_unfinished = 0;
  bool may_overlap = false;  // With work that is issued later: it is in a stream of its own.

  Time now = 1;
  std::uint64_t progress = 0;         // Counts stores, and threads that end.
  std::uint64_t free_iterations = 0;  // Of lanes that are not known to be stuck.
  long long cycles = 0;
  std::unordered_map<Unit, Fences> fences;
  std::unordered_map<std::uint64_t, std::size_t> traffic_index;
  Fiber scheduler;
};

// The lane whose code this thread of the host is running, if any.
extern constinit thread_local Lane* running;

}  // namespace gpusim
