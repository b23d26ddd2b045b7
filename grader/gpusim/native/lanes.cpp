// A lane is a fiber that runs one GPU thread after another. At a stop it switches straight to the
// next released lane of its warp, and only the last one returns to the scheduler. A loop's back
// edge needs no switch: the lane records up to eight, and the scheduler replays them to keep the
// warp's order.
//
// Every so many iterations a lane hashes its stack. Brent's cycle detection on these hashes, while
// no memory changes, shows that it is stuck. A lane that is stuck or polls is parked, so that
// others run.
#include "gpusim/native/lanes.hpp"

#include <cstring>
#include <string_view>

#include "gpusim/runtime/device.hpp"
#include "gpusim/runtime/races.hpp"
#include "gpusim/runtime/synchronisation.hpp"

namespace gpusim {

constinit thread_local Lane* running = nullptr;

namespace {

// So that a lane that polls lets others run after a few iterations.
constexpr int poll_weight = Lane::spin_check_interval / 8;

// Goes straight from one released lane to the next, and from the last to the scheduler.
[[gnu::always_inline]] inline void switch_to_next(const Lane& any, Fiber& from) {
  Warp& warp = *any.warp;
  Fiber* to = &grid_of(warp).scheduler;
  running = nullptr;
  if (warp.released != 0) {
    Lane& next = *any.lanes_of_warp[first_of(warp.released)];
    warp.released &= warp.released - 1;
    running = &next;
    gpusim_thread_index = next.index;
    to = &next.fiber;
  }
  switch_fibers(from, *to);
}

[[gnu::noinline]] void resolve_store(Lane& lane) {
  UnresolvedStore& store = lane.unresolved_store;
  const bool has_changed =
      std::memcmp(store.old.data(), as_pointer(store.race.address), store.race.bytes) != 0;
  const bool stops_for_load = (lane.warp->ready & lane.bit()) != 0 && lane.stop == Stop::access &&
                              is_read(lane.pending.kind.use);
  // A structure's copy announces its store, then its load, and only then does both.
  if (has_changed || !stops_for_load || std::exchange(store.has_seen_load, true)) {
    resolve_possible_race(*lane.warp, store.race, has_changed);
    lane.has_unresolved_store = false;
  }
}

[[gnu::noipa]] void suspend(Lane& lane) {
  if (lane.has_unresolved_store) [[unlikely]] {
    resolve_store(lane);
  }
  switch_to_next(lane, lane.fiber);
  lane.back_edge_count = 0;
  lane.back_edges_followed = 0;
  if (lane.has_unresolved_store) {
    UnresolvedStore& store = lane.unresolved_store;
    std::memcpy(store.old.data(), as_pointer(store.race.address), store.race.bytes);
  }
}

[[gnu::noinline]] void run_kernel(const NativeGrid& grid) {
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
    run_kernel(grid_of(*lane.warp));
    lane.warp->alive &= ~lane.bit();
    lane.warp->ended |= lane.bit();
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
  bool is_polling = false;
  if (lane.until_spin_check <= 0) {
    lane.until_spin_check = Lane::spin_check_interval;
    detect_spin(lane, address_of(__builtin_frame_address(0)));
    is_polling = std::exchange(lane.has_polled, false);
    parks = is_polling || lane.is_stuck;
  }
  if (parks) {
    park(*lane.warp, lane.bit(),
         {device().sites.at(is_polling ? lane.spin.poll : lane.at), is_polling, lane.spin.polled});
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

[[gnu::noipa]] void run_released(const Lane& any) {
  switch_to_next(any, grid_of(*any.warp).scheduler);
}

void stop_for(Stop stop, Lane& lane, Address pc) {
  lane.stop = stop;
  lane.at.pc = pc;
  lane.warp->ready |= lane.bit();
  suspend(lane);
}

void stop_at_barrier(Lane& lane, Address pc, bool vote) {
  lane.at.pc = pc;
  const Site* site = device().sites.at(lane.at);
  arrive_at_barrier(*lane.warp, lane.bit(), address_of(site), site, vote ? 1 : 0);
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
