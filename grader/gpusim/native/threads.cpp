// Every GPU thread is a fiber on one host thread, and stops before each memory access, warp
// operation and barrier. Within a warp, the lanes at the earliest position in the code run next, as
// a group. So lanes that diverged reconverge, and an access is served for all its lanes at once, as
// one request.
#include <span>

#include "gpusim/native/lanes.hpp"
#include "gpusim/native/trial.hpp"
#include "gpusim/runtime/device.hpp"
#include "gpusim/runtime/races.hpp"
#include "gpusim/runtime/scheduler.hpp"
#include "gpusim/runtime/synchronisation.hpp"

extern "C" {
uint3 gpusim_thread_index;
uint3 gpusim_block_index;
uint3 gpusim_block_size;
uint3 gpusim_grid_size;
}

namespace gpusim {
namespace {

// g++'s code cannot be followed further, so the read itself is the fault. Only the first word must
// have been written: a structure may have padding.
void report_unwritten_reads(const Warp& warp, const WarpAccess& access) {
  for (const unsigned lane : LanesIn(access.reads_unwritten)) {
    if ((access.unwritten_bytes[lane] & 1) != 0 && device().findings.is_new(access.site, nullptr)) {
      const Address address = access.addresses[lane];
      Finding finding = unwritten_read(*device().regions.find(address), address);
      finding.places = {place_of_lane(warp, lane, "reads")};
      device().findings.add(access.site, nullptr,
                            {.finding = std::move(finding), .unless_it_races = access.site});
    }
  }
}

void note_possible_race(Lane& lane, const PossibleRace& race) {
  if (race.bytes > lane.unresolved_store.old.size()) {
    resolve_possible_race(*lane.warp, race, true);
  } else if (!std::exchange(lane.has_unresolved_store, true)) {
    lane.unresolved_store = {race};
  }
}

class NativeThreads final : public Threads {
 public:
  void start(Block& block) override {
    const dim3 size = block.warps[0].grid->launch.block;
    const unsigned threads = volume_of(size);
    while (lanes_.size() < threads) {
      lanes_.push_back(new_lane(lanes_.size()));
    }
    uint3 index{};
    for (unsigned thread = 0; thread < threads; ++thread) {
      Lane& lane = *lanes_[thread];
      lane.warp = &block.warps[thread / 32];
      lane.lanes_of_warp = &lanes_[thread / 32 * 32];
      lane.thread = thread;
      lane.index = index;
      lane.at = {device().sites.root(), 0};
      lane.until_spin_check = Lane::spin_check_interval;
      lane.has_polled = false;
      lane.is_stuck = false;
      lane.loop.iterations = 0;
      lane.spin.progress = ~std::uint64_t{0};
      if (++index.x == size.x) {
        index = index_in(size, thread + 1);
      }
    }
  }

  void step(Warp& warp) override {
    if (warp.released != 0) {
      gpusim_block_index = warp.block->index;
      run_released(lane_of(warp, 0));
      return;
    }
    Mask group = earliest_lanes(warp);
    for (const unsigned number : LanesIn(group)) {
      if (Lane& lane = lane_of(warp, number); lane.back_edges_followed < lane.back_edge_count) {
        ++lane.back_edges_followed;
        group &= ~(1U << number);
      }
    }
    if (group == 0) {
      return;
    }
    const Stop stop = lane_of(warp, first_of(group)).stop;
    if (stop == Stop::warp_operation) {
      join_warp_operation(warp, group);
      return;
    }
    for (Mask left = stop == Stop::access ? group : 0; left != 0;) {
      left &= ~serve_alike(warp, left);
    }
    warp.ready &= ~group;
    warp.released = group;
  }

  const Site* site_of(const Warp& warp, unsigned lane) const override {
    return device().sites.at(lane_of(warp, lane).at);
  }

  LaneValue value_of_absent_lane(Warp& warp, unsigned lane) override {
    return {undefined_value(lane_of(warp, lane), warp.operands[lane].source)};
  }

  std::optional<unsigned> find_thread_past_barrier(const Block& block) override {
    const Lane& waiting = *lanes_[block.arrivals[0].thread];
    const Loop own = waiting.loop;
    const bool is_in_loop = own.iterations != 0 &&
                            !(waiting.at < Position{own.end.caller, own.start}) &&
                            !(own.end < waiting.at);
    for (const Warp& warp : block.warps) {
      for (const unsigned number : LanesIn(is_in_loop ? warp.ended : 0)) {
        const Loop& other = lane_of(warp, number).loop;
        if (other.start == own.start && other.end.caller == own.end.caller &&
            other.iterations > own.iterations) {
          return warp.thread(number);
        }
      }
      for (const unsigned number : LanesIn(warp.alive)) {
        lane_of(warp, number).loop.iterations = 0;
      }
    }
    return std::nullopt;
  }

 private:
  Lane& lane_of(const Warp& warp, unsigned lane) const { return *lanes_[warp.thread(lane)]; }

  Mask earliest_lanes(const Warp& warp) const {
    Position earliest = lane_of(warp, first_of(warp.ready)).position();
    Mask group = 0;
    for (const unsigned lane : LanesIn(warp.ready)) {
      const Position position = lane_of(warp, lane).position();
      if (position == earliest) {
        group |= 1U << lane;
      } else if (position < earliest) {
        earliest = position;
        group = 1U << lane;
      }
    }
    return group;
  }

  // Serves the lanes whose access is as long as the first one's, and returns them.
  Mask serve_alike(Warp& warp, Mask group) const {
    static WarpAccess access;
    const Lane& first = lane_of(warp, first_of(group));
    access.kind = first.pending.kind;
    access.site = device().sites.at(first.at);
    access.lanes = 0;
    for (const unsigned lane : LanesIn(group)) {
      const PendingAccess& pending = lane_of(warp, lane).pending;
      access.addresses[lane] = pending.address;
      access.lanes |= pending.kind.bytes == access.kind.bytes ? 1U << lane : 0;
    }
    serve_access(warp, access);
    report_unwritten_reads(warp, access);
    for (const unsigned lane : LanesIn(access.may_race)) {
      note_possible_race(lane_of(warp, lane), access.possible_races[lane]);
    }
    return access.lanes;
  }

  std::vector<std::unique_ptr<Lane>> lanes_;
};

}  // namespace

std::unique_ptr<Threads> NativeGrid::new_threads() const {
  return std::make_unique<NativeThreads>();
}

void NativeGrid::run() {
  gpusim_block_size = launch.block;
  gpusim_grid_size = launch.grid;
  gpusim::device().findings.place_of_running_code = [] {
    return running != nullptr ? place_of_lane(*running->warp, running->thread % 32, "") : Place();
  };
  run_grid(*this);
  conclude_trial();
}

}  // namespace gpusim
