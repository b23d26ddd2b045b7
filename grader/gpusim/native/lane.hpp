// A GPU thread whose code g++ has compiled.
#pragma once

#include "gpusim/kernels.hpp"
#include "gpusim/native/fiber.hpp"
#include "gpusim/runtime/accesses.hpp"

// The kernel's threadIdx, blockIdx, blockDim and gridDim.
extern "C" {
extern uint3 gpusim_thread_index;
extern uint3 gpusim_block_index;
extern uint3 gpusim_block_size;
extern uint3 gpusim_grid_size;
}

namespace gpusim {

// Why a lane that could go on has stopped.
enum class Stop : std::uint8_t { back_edge, access, warp_operation };

// The access that a lane is about to make.
struct PendingAccess {
  Address address = 0;
  WarpAccess::Kind kind;
};

// Whether a store changes the memory is known only at the lane's next stop.
struct UnresolvedStore {
  PossibleRace race{};
  bool has_seen_load = false;
  std::array<char, 64> old{};
};

// Tells a lane that waits in a loop from one that works in a loop.
struct Spin {
  std::uint64_t state = 0;
  std::uint64_t progress = 0;
  unsigned checks = 0;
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
  Mask bit() const { return 1U << (thread % 32); }

  Stack stack;
  Warp* warp = nullptr;
  const std::unique_ptr<Lane>* lanes_of_warp = nullptr;
  Position at;
  Address ending_call = 0;  // The frame of a function that has announced its return.
  int until_spin_check = spin_check_interval;
  std::uint8_t back_edge_count = 0;
  std::uint8_t back_edges_followed = 0;
  Stop stop = Stop::back_edge;
  bool has_polled = false;
  bool is_stuck = false;  // It has been in just this state before, and memory has not changed.
  bool has_unresolved_store = false;
  std::uint16_t thread = 0;  // Its number in the block.
  uint3 index{};
  Fiber fiber;
  // The back edges of loops that the lane has run past, and that its warp has yet to follow.
  std::array<Position, 8> back_edges;
  Loop loop;
  PendingAccess pending;
  Spin spin;
  UnresolvedStore unresolved_store;
};

// A piece of a kernel's body, which holds its arguments.
struct alignas(64) Arguments {
  std::array<char, 64> bytes;
};

struct NativeGrid final : Grid {
  std::unique_ptr<Threads> new_threads() const override;
  void run() override;

  std::vector<Arguments> body;
  void (*call)(void*) = nullptr;
  Fiber scheduler;
};

inline NativeGrid& grid_of(const Warp& warp) {
  return static_cast<NativeGrid&>(*warp.grid);
}

// The lane whose code this thread of the host is running, if any.
extern constinit thread_local Lane* running;

}  // namespace gpusim
