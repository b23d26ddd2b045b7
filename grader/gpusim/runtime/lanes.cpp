// A lane is a fiber that runs one GPU thread after another. At a stop it switches straight to the
// next released lane of its warp, and only the last one returns to the scheduler. A loop's back
// edge needs no switch: the lane records up to eight, and the scheduler replays them to keep the
// warp's order.
//
// Every so many iterations a lane hashes its stack. Brent's cycle detection on these hashes, while
// no memory changes, shows that it is stuck. A lane that is stuck or polls is parked, so that
// others run.
#include "gpusim/runtime/lanes.hpp"

#include <cstring>
#include <string_view>

#include "gpusim/runtime/device.hpp"
#include "gpusim/runtime/races.hpp"

namespace gpusim {

constinit thread_local Lane* running = nullptr;

namespace {

// So that a lane that polls lets others run after a few iterations.
constexpr int poll_weight = Lane::spin_check_interval / 8;

Mask bit_of(const Lane& lane) {
  return 1U << (lane.thread % 32);
}

// Goes straight from one released lane to the next, and from the last to the scheduler.
[[gnu::always_inline]] inline void switch_to_next(Warp& warp, Fiber& from) {
  Fiber* to = &warp.grid->scheduler;
  running = nullptr;
  if (warp.released != 0) {
    Lane& next = *warp.lanes[first_of(warp.released)];
    warp.released &= warp.released - 1;
    running = &next;
    gpusim_thread_index = next.index;
    to = &next.fiber;
  }
  switch_fibers(from, *to);
}

[[gnu::noipa]] void suspend(Lane& lane) {
  if (lane.has_possible_race) [[unlikely]] {
    const bool is_ready = (lane.warp->ready & bit_of(lane)) != 0;
    resolve_possible_race(lane, is_ready && lane.stop == Stop::access && is_read(lane.pending.use));
  }
  switch_to_next(*lane.warp, lane.fiber);
  lane.back_edge_count = 0;
  lane.back_edges_followed = 0;
  if (lane.has_possible_race) {
    note_old_value(lane);
  }
}

[[gnu::noinline]] void run_kernel(const Grid& grid) {
  auto* body = static_cast<Arguments*>(
      __builtin_alloca_with_align(grid.body.size() * sizeof(Arguments), 8 * alignof(Arguments)));
  // Not memcpy, which AddressSanitizer makes slow.
  for (std::size_t i = 0; i < grid.body.size(); ++i) {
    body[i] = grid.body[i];
    asm volatile("");
  }
  grid.call(body);
}

// A lane is one thread after another, for as long as the program runs.
[[noreturn]] void run_threads_forever() {
  Lane& lane = *running;
  while (true) {
    run_kernel(*lane.warp->grid);
    lane.warp->alive &= ~bit_of(lane);
    lane.warp->ended |= bit_of(lane);
    ++lane.warp->grid->progress;
    suspend(lane);
  }
}

// Without optimisation, all the variables of a thread are on its stack. If that is as it was some
// iterations ago and no memory has changed since, the lane will loop for ever, unless others help.
[[gnu::noinline]] void detect_spin(Lane& lane, Address frame) {
  Spin& spin = lane.spin;
  const Grid& grid = *lane.warp->grid;
  const std::uint64_t state =
      std::hash<std::string_view>()({as_pointer(frame), lane.stack.top() - frame});
  const bool is_quiet = std::exchange(spin.progress, grid.progress) == grid.progress;
  spin.checks = is_quiet ? spin.checks + 1 : 1;
  lane.is_stuck = is_quiet && state == spin.state;
  spin.state = std::has_single_bit(spin.checks) ? state : spin.state;
}

[[gnu::noinline]] void pause_after_iteration(Lane& lane, Address end) {
  const Address start = std::exchange(lane.at.pc, end);
  bool parks = false;
  if (lane.until_spin_check <= 0) {
    lane.until_spin_check = Lane::spin_check_interval;
    detect_spin(lane, address_of(__builtin_frame_address(0)));
    lane.spin.is_polling = std::exchange(lane.has_polled, false);
    parks = lane.spin.is_polling || lane.is_stuck;
  }
  if (parks) {
    lane.warp->parked |= bit_of(lane);
    lane.warp->progress_when_parked = lane.warp->grid->progress;
    suspend(lane);
  } else {
    stop_for(Stop::back_edge, lane, end);
  }
  lane.at.pc = start;
}

}  // namespace

std::unique_ptr<Lane> new_lane(unsigned thread) {
  auto lane = std::make_unique<Lane>(thread);
  lane->fiber = lane->stack.fiber_for(run_threads_forever);
  return lane;
}

[[gnu::noipa]] void run_released(Warp& warp) {
  switch_to_next(warp, warp.grid->scheduler);
}

void stop_for(Stop stop, Lane& lane, Address pc) {
  lane.stop = stop;
  lane.at.pc = pc;
  lane.warp->ready |= bit_of(lane);
  suspend(lane);
}

void stop_at_barrier(Lane& lane, Address pc) {
  lane.at.pc = pc;
  lane.warp->at_barrier |= bit_of(lane);
  suspend(lane);
}

void end_iteration(Lane& lane, Address start) {
  lane.warp->grid->free_iterations += lane.is_stuck ? 0 : 1;
  // Just after the last instruction that is known to have run.
  const Position end = {lane.at.caller, std::exchange(lane.at.pc, start) + 1};
  lane.loop = {end, start, lane.loop.start == start ? lane.loop.iterations + 1 : 1};
  if (--lane.until_spin_check <= 0 || lane.back_edge_count == lane.back_edges.size()) {
    pause_after_iteration(lane, end.pc);
  } else {
    lane.back_edges[lane.back_edge_count++] = end;
  }
}

void note_poll(Lane& lane, Address address) {
  lane.has_polled = true;
  lane.until_spin_check -= poll_weight;
  lane.spin.polled = address;
  lane.spin.poll = lane.at;
}

}  // namespace gpusim
