// Every GPU thread is a fiber on one host thread, and stops before each memory access, warp
// operation and barrier. Within a warp, the lanes at the earliest position in the code run next, as
// a group. So lanes that diverged reconverge, and an access is served for all its lanes at once, as
// one request. A warp runs until each lane has ended or waits; when all warps wait at a barrier,
// the block passes it.
//
// Normally one block runs to its end before the next starts. If a pass over the resident blocks
// makes no progress, their number is doubled, up to what a GPU would hold, in case they wait for a
// later block. When no more can start and the lanes still only spin, it is a deadlock or an endless
// loop.
#include "gpusim/runtime/scheduler.hpp"

#include <atomic>
#include <chrono>

#include "gpusim/runtime/accesses.hpp"
#include "gpusim/runtime/device.hpp"
#include "gpusim/runtime/lanes.hpp"
#include "gpusim/runtime/synchronisation.hpp"

extern "C" {
uint3 gpusim_thread_index;
uint3 gpusim_block_index;
uint3 gpusim_block_size;
uint3 gpusim_grid_size;
}

namespace gpusim {
namespace {

// Before a warp or the resident blocks must let others have a turn.
constexpr int most_retries = 64;

// A wait whose state keeps changing, because it counts its iterations, is given this many in all.
constexpr std::uint64_t most_futile_iterations = 10'000'000;

// At the time limit, a block that has run this long is taken to be the cause.
constexpr std::chrono::seconds long_for_a_block{2};

std::atomic<bool> time_is_up = false;

[[noreturn]] void report_time_limit(const Warp& warp) {
  // The clock comes first: on a busy machine, finding a line can itself take seconds.
  if (std::chrono::steady_clock::now() - warp.block->started > long_for_a_block) {
    const Place place = place_of_lane(*warp.lanes[first_of(warp.alive)], "was here");
    fatal({.fault = Fault::endless_loop,
           .message = "one block of a kernel was still running at the time limit",
           .places = {place},
           .advice = "Look for a loop whose condition never becomes false."});
  }
  fatal({.fault = Fault::unsupported,
         .message = "the simulator does not support so much work: blocks were still ending at the "
                    "time limit",
         .places = {place_of(warp.grid->launched)},
         .advice = "It runs a few million threads a second. Launch no more blocks than the data "
                   "needs, and see that every loop of launches ends."});
}

uint3 index_in(dim3 size, unsigned rank) {
  return {rank % size.x, rank / size.x % size.y, rank / size.x / size.y};
}

Mask earliest_lanes(const Warp& warp) {
  Position earliest = warp.lanes[first_of(warp.ready)]->position();
  Mask group = 0;
  for (const unsigned lane : LanesIn(warp.ready)) {
    const Position position = warp.lanes[lane]->position();
    if (position == earliest) {
      group |= 1U << lane;
    } else if (position < earliest) {
      earliest = position;
      group = 1U << lane;
    }
  }
  return group;
}

// Lanes that took different branches meet again, because those that are ahead wait.
void step(Warp& warp) {
  Mask group = earliest_lanes(warp);
  for (const unsigned number : LanesIn(group)) {
    if (Lane& lane = *warp.lanes[number]; lane.back_edges_followed < lane.back_edge_count) {
      ++lane.back_edges_followed;
      group &= ~(1U << number);
    }
  }
  if (group == 0) {
    return;
  }
  const Stop stop = warp.lanes[first_of(group)]->stop;
  if (stop == Stop::warp_operation) {
    join_warp_operation(warp, group);
    return;
  }
  if (stop == Stop::access) {
    serve_access(warp, group);
  }
  warp.ready &= ~group;
  warp.released = group;
}

// Until each lane has ended or waits.
void run_warp(Warp& warp) {
  for (int retries = 0; retries < most_retries;) {
    if (time_is_up.load(std::memory_order_relaxed) && warp.alive != 0) {
      report_time_limit(warp);
    }
    complete_warp_operations(warp);
    if (warp.released != 0) {
      run_released(warp);
    } else if (warp.ready != 0) {
      step(warp);
    } else if (warp.parked != 0 && warp.progress_when_parked != warp.grid->progress) {
      warp.released = std::exchange(warp.parked, 0);
      retries += 1;
    } else {
      break;
    }
  }
  if (warp.alive == 0) {
    close_requests(warp);
  }
}

// Returns whether the block has ended. If not, some of its lanes spin.
bool run_block(Block& block) {
  gpusim_block_index = block.index;
  for (SharedVariable& variable : block.shared) {
    std::ranges::copy(variable.saved_bytes, as_pointer(variable.region->start));
    variable.saved_bytes.clear();
  }
  const auto any = [&](Mask Warp::* lanes) {
    return std::ranges::any_of(block.warps, [&](const Warp& warp) { return warp.*lanes != 0; });
  };
  do {
    for (Warp& warp : block.warps) {
      warp.released |= std::exchange(warp.parked, 0);
      run_warp(warp);
    }
    if (!any(&Warp::alive)) {
      return true;
    }
  } while (pass_barrier(block));
  if (!any(&Warp::parked) && !any(&Warp::released)) {
    report_stalled_block(block);
  }
  for (SharedVariable& variable : block.shared) {
    if (const Region& region = *variable.region; variable.user == block.unit) {
      variable.saved_bytes.assign(as_pointer(region.start),
                                  as_pointer(region.start + region.bytes));
    }
  }
  return false;
}

void start_lane(Lane& lane, Warp& warp, unsigned thread, uint3 index) {
  lane.warp = &warp;
  lane.thread = thread;
  lane.index = index;
  lane.at = {device().sites.root(), 0};
  lane.until_spin_check = Lane::spin_check_interval;
  lane.has_polled = false;
  lane.is_stuck = false;
  lane.loop.iterations = 0;
  lane.last_reads = {};
  lane.spin.progress = ~std::uint64_t{0};
  warp.lanes[thread % 32] = &lane;
  warp.alive |= 1U << (thread % 32);
  warp.released = warp.alive;
}

std::unique_ptr<Block> start_block(Grid& grid, Unit unit) {
  std::vector<std::unique_ptr<Block>>& spare = device().spare_blocks;
  if (spare.empty()) {
    spare.push_back(std::make_unique<Block>());
  }
  std::unique_ptr<Block> block = std::move(spare.back());
  spare.pop_back();
  const dim3 size = grid.launch.block;
  const unsigned threads = size.x * size.y * size.z;
  block->unit = unit;
  block->index = index_in(grid.launch.grid, unit - grid.work.first);
  block->started = std::chrono::steady_clock::now();
  block->synced = 0;
  block->acquired = 0;
  block->warps.resize((threads + 31) / 32);
  for (Warp& warp : block->warps) {
    warp = {.block = block.get(), .grid = &grid, .open_requests = std::move(warp.open_requests)};
  }
  uint3 index{};
  for (unsigned thread = 0; thread < threads; ++thread) {
    if (thread == block->lanes.size()) {
      block->lanes.push_back(new_lane(thread));
    }
    start_lane(*block->lanes[thread], block->warps[thread / 32], thread, index);
    if (++index.x == size.x) {
      index = index_in(size, thread + 1);
    }
  }
  return block;
}

// A new block starts when there is none, or when the resident ones can only wait.
class Scheduler {
 public:
  explicit Scheduler(Grid& grid) : grid_(grid), next_(grid.work.first) {
    const dim3 size = grid.launch.block;
    room_ = cudaDeviceProp().multiProcessorCount *
            blocks_per_multiprocessor(size.x * size.y * size.z, grid.shared_bytes);
  }

  void run() {
    for (admit(); !blocks_.empty();) {
      const std::uint64_t progress = grid_.progress;
      const std::uint64_t iterations = grid_.free_iterations;
      const bool some_ended = run_blocks();
      const bool is_quiet = grid_.progress == progress;
      passes_without_end_ = some_ended ? 0 : passes_without_end_ + 1;
      if (blocks_.empty() || is_quiet || passes_without_end_ % most_retries == most_retries - 1) {
        admit();
      }
      futile_iterations_ = is_quiet ? futile_iterations_ + grid_.free_iterations - iterations : 0;
      stuck_passes_ = is_quiet && grid_.free_iterations == iterations ? stuck_passes_ + 1 : 0;
      const bool is_full = next_ == grid_.work.end || blocks_.size() == room_;
      if (is_full && (stuck_passes_ >= 3 || futile_iterations_ > most_futile_iterations)) {
        report_spin();
      }
    }
  }

 private:
  // Doubles the number of resident blocks.
  void admit() {
    const std::size_t wanted = std::clamp<std::size_t>(2 * blocks_.size(), 1, room_);
    while (blocks_.size() < wanted && next_ < grid_.work.end) {
      blocks_.push_back(start_block(grid_, next_++));
      futile_iterations_ = 0;
      stuck_passes_ = -1;
    }
  }

  bool run_blocks() {
    for (std::unique_ptr<Block>& block : blocks_) {
      if (run_block(*block)) {
        device().spare_blocks.push_back(std::move(block));
      }
    }
    return std::erase(blocks_, nullptr) > 0;
  }

  [[noreturn]] void report_spin() const {
    const Warp& warp = *std::ranges::max_element(blocks_[0]->warps, {},
                                                 [](const Warp& one) { return one.parked != 0; });
    Lane& lane = *warp.lanes[first_of(warp.parked)];
    if (!lane.spin.is_polling) {
      fatal({.fault = Fault::endless_loop,
             .message = "a loop in a kernel never ends: its rounds change nothing",
             .places = {place_of_lane(lane, "goes round")},
             .advice = "Look for a condition that never becomes false. A loop that waits for "
                       "another thread must read with an atomic operation or a volatile pointer."});
    }
    lane.at = lane.spin.poll;
    const Region* polled = device().regions.find(lane.spin.polled);
    if ((polled != nullptr && polled->is_open_to_host()) || grid_.may_overlap) {
      fatal({.fault = Fault::unsupported,
             .message = "a kernel waits without end, or else for the host or for later work in "
                        "another stream, which the simulator does not support",
             .places = {place_of_lane(lane, "spins")}});
    }
    fatal(
        {.fault = Fault::deadlock,
         .message = "a GPU thread spins without end: no thread that can run changes what it reads",
         .places = {place_of_lane(lane, "spins")},
         .advice = next_ < grid_.work.end
                       ? "Later blocks cannot start until these end, so a block must never wait "
                         "for all the others. Finish the work in a second launch."
                       : "Which thread should end this wait, and what keeps it from doing so?"});
  }

  Grid& grid_;
  Unit next_;
  std::size_t room_ = 1;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::uint64_t futile_iterations_ = 0;
  int stuck_passes_ = 0;
  int passes_without_end_ = 0;
};

}  // namespace

void note_time_is_up() {
  time_is_up = true;
}

void run_grid(Grid& grid) {
  gpusim_block_size = grid.launch.block;
  gpusim_grid_size = grid.launch.grid;
  Scheduler(grid).run();
}

int blocks_per_multiprocessor(unsigned threads, std::size_t shared_bytes) {
  const cudaDeviceProp limits;
  const int by_threads = limits.maxThreadsPerMultiProcessor / ((threads + 31) / 32 * 32);
  const int by_memory =
      limits.sharedMemPerMultiprocessor / (shared_bytes + limits.reservedSharedMemPerBlock);
  return std::min({limits.maxBlocksPerMultiProcessor, by_threads, by_memory});
}

}  // namespace gpusim
