// A warp runs until each of its lanes has ended or waits; when all warps wait at a barrier, the
// block passes it.
//
// Normally one block runs to its end before the next starts. If a pass over the resident blocks
// makes no progress, their number is doubled, up to what a GPU would hold, in case they wait for a
// later block. When no more can start and the lanes still only spin, it is a deadlock or an endless
// loop.
#include "gpusim/runtime/scheduler.hpp"

#include <atomic>
#include <chrono>

#include "gpusim/runtime/device.hpp"
#include "gpusim/runtime/synchronisation.hpp"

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
    const Place place = place_of_lane(warp, first_of(warp.alive), "was here");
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

// Until each lane has ended or waits.
void run_warp(Warp& warp) {
  for (int retries = 0; retries < most_retries;) {
    if (time_is_up.load(std::memory_order_relaxed) && warp.alive != 0) {
      report_time_limit(warp);
    }
    complete_warp_operations(warp);
    if ((warp.released | warp.ready) != 0) {
      warp.block->threads->step(warp);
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
bool run_block(Block& block, bool reverses_warps) {
  for (SharedVariable& variable : block.shared) {
    std::ranges::copy(variable.saved_bytes, as_pointer(variable.region->start));
    variable.saved_bytes.clear();
  }
  const auto any = [&](Mask Warp::* lanes) {
    return std::ranges::any_of(block.warps, [&](const Warp& warp) { return warp.*lanes != 0; });
  };
  do {
    for (std::size_t i = 0; i < block.warps.size(); ++i) {
      Warp& warp = block.warps[reverses_warps ? block.warps.size() - 1 - i : i];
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

void start_warp(Warp& warp, unsigned threads) {
  warp.alive = warp.released = threads >= 32 ? ~0U : (1U << threads) - 1;
  warp.ready = warp.at_barrier = warp.at_warp_operation = warp.parked = warp.ended = 0;
  warp.order = {};
  if (warp.grid->kernel.may_guess) {
    warp.last_reads = {};
  }
}

std::unique_ptr<Block> start_block(Grid& grid, Unit unit) {
  std::vector<std::unique_ptr<Block>>& spare = device().spare_blocks;
  if (spare.empty()) {
    spare.push_back(std::make_unique<Block>());
    spare.back()->threads = grid.new_threads();
  }
  std::unique_ptr<Block> block = std::move(spare.back());
  spare.pop_back();
  const unsigned threads = volume_of(grid.launch.block);
  block->unit = unit;
  block->index = index_in(grid.launch.grid, grid.work.order.block_after(unit - grid.work.first));
  block->started = std::chrono::steady_clock::now();
  block->synced = block->seen = block->acquired = 0;
  block->warps.resize((threads + 31) / 32);
  for (unsigned number = 0; number < block->warps.size(); ++number) {
    Warp& warp = block->warps[number];
    warp.block = block.get();
    warp.grid = &grid;
    warp.number = number;
    start_warp(warp, threads - (32 * number));
  }
  block->threads->start(*block);
  return block;
}

// A new block starts when there is none, or when the resident ones can only wait.
class Scheduler {
 public:
  Scheduler(Grid& grid, std::uint64_t first, std::uint64_t count)
      : grid_(grid), end_(first + count), started_(first), room_(resident_blocks(grid)) {}

  void run() {
    for (admit(); !blocks_.empty();) {
      const std::uint64_t progress = grid_.progress;
      const std::uint64_t iterations = grid_.free_iterations;
      const bool some_ended = run_resident_blocks();
      const bool is_quiet = grid_.progress == progress;
      passes_without_end_ = some_ended ? 0 : passes_without_end_ + 1;
      if (blocks_.empty() || is_quiet || passes_without_end_ % most_retries == most_retries - 1) {
        admit();
      }
      futile_iterations_ = is_quiet ? futile_iterations_ + grid_.free_iterations - iterations : 0;
      stuck_passes_ = is_quiet && grid_.free_iterations == iterations ? stuck_passes_ + 1 : 0;
      const bool is_full = started_ == end_ || blocks_.size() == room_;
      if (is_full && (stuck_passes_ >= 3 || futile_iterations_ > most_futile_iterations)) {
        report_spin();
      }
    }
  }

 private:
  // Doubles the number of resident blocks.
  void admit() {
    const std::size_t wanted = std::clamp<std::size_t>(2 * blocks_.size(), 1, room_);
    while (blocks_.size() < wanted && started_ < end_) {
      // The newest runs first, since the others may be waiting for it.
      blocks_.insert(blocks_.begin(), start_block(grid_, grid_.work.first + started_++));
      futile_iterations_ = 0;
      stuck_passes_ = -1;
    }
  }

  bool run_resident_blocks() {
    for (std::unique_ptr<Block>& block : blocks_) {
      if (run_block(*block, grid_.work.order.reverses_warps())) {
        device().spare_blocks.push_back(std::move(block));
      }
    }
    return std::erase(blocks_, nullptr) > 0;
  }

  [[noreturn]] void report_spin() const {
    const Warp& warp = *std::ranges::max_element(blocks_[0]->warps, {},
                                                 [](const Warp& one) { return one.parked != 0; });
    const Place place = place_of_thread(warp.wait.site, grid_.work, warp.block->unit,
                                        warp.thread(first_of(warp.parked)),
                                        warp.wait.is_polling ? "spins" : "loops");
    if (!warp.wait.is_polling) {
      fatal({.fault = Fault::endless_loop,
             .message = "a loop in a kernel never ends: its iterations change nothing",
             .places = {place},
             .advice = "Look for a condition that never becomes false. A loop that waits for "
                       "another thread must read with an atomic operation or a volatile pointer."});
    }
    const Region* polled = device().regions.find(warp.wait.polled);
    if ((polled != nullptr && polled->is_open_to_host()) || grid_.may_overlap) {
      fatal({.fault = Fault::unsupported,
             .message = "a kernel waits without end, or else for the host or for later work in "
                        "another stream, which the simulator does not support",
             .places = {place}});
    }
    fatal(
        {.fault = Fault::deadlock,
         .message = "a GPU thread spins without end: no thread that can run changes what it reads",
         .places = {place},
         .advice = started_ < end_
                       ? "Later blocks cannot start until these end, so a block must never wait "
                         "for all the others. Finish the work in a second launch."
                       : "Which thread should end this wait, and what keeps it from doing so?"});
  }

  Grid& grid_;
  std::uint64_t end_;
  std::uint64_t started_;
  std::size_t room_;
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
  run_blocks(grid, 0, volume_of(grid.launch.grid));
}

void run_blocks(Grid& grid, std::uint64_t first, std::uint64_t count) {
  Scheduler(grid, first, count).run();
}

std::size_t resident_blocks(const Grid& grid) {
  const int each =
      blocks_per_multiprocessor(grid.kernel, volume_of(grid.launch.block), grid.shared_bytes);
  return std::size_t{1} * device().multiprocessors * std::max(each, 1);
}

int blocks_per_multiprocessor(const KernelTraits& kernel, unsigned threads,
                              std::size_t dynamic_shared_bytes) {
  if (threads > limits::threads_per_block) {
    return 0;
  }
  const std::size_t shared_bytes = kernel.static_shared_bytes + dynamic_shared_bytes;
  const int by_threads = limits::threads_per_multiprocessor / ((threads + 31) / 32 * 32);
  const int by_memory =
      limits::shared_bytes_per_multiprocessor / (shared_bytes + limits::reserved_shared_bytes);
  // Registers come in eights for each thread, from one of four files.
  const unsigned warps_in_a_file =
      limits::registers_per_multiprocessor / 4 / ((kernel.registers + 7) / 8 * 256);
  const int by_registers = 4 * warps_in_a_file / ((threads + 31) / 32);
  return std::min({limits::blocks_per_multiprocessor, by_threads, by_registers, by_memory});
}

}  // namespace gpusim
