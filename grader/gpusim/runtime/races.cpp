// A happens-before race detector with shadow memory. Each cell of the shadow holds the last write
// and two later accesses, each with its block, thread and logical time. The time advances at every
// barrier and fence. A new access races with one in the cell if their kinds conflict and nothing
// orders them: program order, a barrier of the block or the warp, a fence followed by a flag that
// this warp has read, or a wait for the stream. Instead of a vector clock for each thread, a block
// and a warp keep only the time of their last synchronisation.
//
// Two patterns that are usual in CUDA are not reported. Threads may all store the same value, so a
// conflicting store is reported only if it turns out to change the memory. And a plain read may
// supply a first guess for an atomic operation. The shadow also shows reads of memory that
// nothing has written.
#include "gpusim/runtime/races.hpp"

#include <cstring>

#include "gpusim/runtime/device.hpp"

namespace gpusim {
namespace {

bool is_relaxed(Use use) {
  return use == Use::relaxed_read || use == Use::relaxed_write;
}

bool conflict(Use earlier, Use later) {
  if (earlier == Use::agreed_write) {
    return !is_read(later);
  }
  return !(is_read(earlier) && is_read(later)) && !(is_relaxed(earlier) && is_relaxed(later));
}

const char* verb_of(Use use, bool past) {
  if (is_read(use)) {
    return past ? "read" : "reads";
  }
  return past ? "wrote" : "writes";
}

// For two accesses that neither a finished launch, a barrier nor program order puts in order.
// Fences are followed with one time for each warp, not one for each pair of threads. That can miss
// a race, but never invents one.
[[gnu::noinline]] bool is_ordered_otherwise(const Access& earlier, const Warp& own,
                                            unsigned thread) {
  const Block& block = *own.block;
  const Grid& grid = *own.grid;
  if (earlier.unit < grid.work.first) {
    return device().streams.unfinished(earlier.unit, grid.clock) == nullptr;
  }
  const unsigned warp = earlier.thread / 32;
  const bool has_acquired = earlier.time < std::max(own.acquired, block.acquired);
  if (earlier.unit != block.unit) {
    const auto fences = has_acquired ? grid.fences.find(earlier.unit) : grid.fences.end();
    return fences != grid.fences.end() &&
           earlier.time < std::max(fences->second.block, fences->second.warps[warp]);
  }
  if (warp == thread / 32 &&
      (earlier.time < own.synced ||
       (!own.synced_pairs.empty() &&
        earlier.time < own.synced_pairs[thread % 32][earlier.thread % 32]))) {
    return true;
  }
  return has_acquired && earlier.time < block.warps[warp].fenced;
}

Place place_of_access(const Access& access, const Work& work, bool past) {
  const std::string who =
      work.is_launch ? name_of_thread(work, access.unit, access.thread) : "a copy";
  return place_with(device().sites.numbered(access.site), who + " " + verb_of(access.use, past));
}

void report_unawaited(const Access& earlier, const Work& work, const Site* site, Place place,
                      const Region& region) {
  device().findings.add(
      site, device().sites.numbered(earlier.site),
      {{.fault = Fault::race,
        .message = describe(region) + " is used before the " +
                   (work.is_launch ? "kernel" : "copy") + " that " + verb_of(earlier.use, false) +
                   " it has been waited for",
        .places = {std::move(place), place_of_access(earlier, work, false),
                   place_with(work.site, "that kernel is launched here")},
        .advice = "Launches and asynchronous copies return at once, and only those in one stream "
                  "run in order. Wait with cudaStreamSynchronize or cudaDeviceSynchronize, or make "
                  "one stream wait for another with an event."}});
}

const char* advice_on_race(const Access& earlier, const Access& mine, Space space) {
  if (earlier.use == Use::write && mine.use == Use::write && space != Space::shared) {
    return "Two threads store different values in one element. Work out the index for each of them "
           "by hand: should one of the two be storing at all?";
  }
  if (earlier.unit != mine.unit) {
    return "Blocks run in any order, and __syncthreads() does not reach other blocks. Give each "
           "block elements of its own, use an atomic operation, or finish in a second launch. "
           "Clear a total before the launch. Data "
           "that is handed over with a flag or a lock needs __threadfence() before the flag is "
           "set.";
  }
  if (earlier.thread / 32 == mine.thread / 32) {
    return "Should both be using this element? If so: even the threads of one warp need not run in "
           "step, and `volatile` does not make them. "
           "Put __syncthreads(), or __syncwarp() within a warp, between the two accesses. If "
           "several threads update one value, use an atomic operation.";
  }
  return "Put __syncthreads() between the two accesses, where every thread of the block reaches "
         "it. If several threads update one value, use an atomic operation.";
}

[[gnu::noinline]] void report_race(const Lane& lane, const Access& earlier, const Access& mine,
                                   const Region& region, Address address) {
  const Grid& grid = *lane.warp->grid;
  const Site* site = device().sites.numbered(mine.site);
  const Site* other = device().sites.numbered(earlier.site);
  const Site* guess = mine.use == Use::read && earlier.use == Use::relaxed_write ? site : nullptr;
  guess = earlier.use == Use::read && mine.use == Use::relaxed_write ? other : guess;
  const bool is_older = earlier.unit < grid.work.first;
  if ((guess != nullptr && guess->is_guess) || !device().findings.is_new(site, other)) {
    return;
  }
  const Place place = place_of_access(mine, grid.work, false);
  if (is_older) {
    report_unawaited(earlier, *device().streams.unfinished(earlier.unit, grid.clock), site, place,
                     region);
    return;
  }
  device().findings.add(
      site, other,
      {.finding = {.fault = Fault::race,
                   .message = "two GPU threads use byte " + std::to_string(address - region.start) +
                              " of " + describe(region) + ", one writes, and nothing orders them",
                   .places = {place, place_of_access(earlier, grid.work, true)},
                   .advice = advice_on_race(earlier, mine, region.space)},
       .unless_a_guess = guess});
}

// Many threads may set a flag to the same value. Whether they do is known only after the store.
[[gnu::noinline]] void check_conflict(Lane& lane, Access earlier, Access mine, const Region& region,
                                      Shadow& shadow) {
  const PendingAccess& pending = lane.pending;
  if (mine.use != Use::write || earlier.unit < lane.warp->grid->work.first ||
      pending.bytes > lane.possible_race.old.size()) {
    report_race(lane, earlier, mine, region, pending.address);
  } else if (!lane.has_possible_race) {
    lane.has_possible_race = true;
    lane.possible_race = {pending, &region, &shadow, earlier, mine};
  }
}

// Any other kind of write, such as a relaxed one or the host's, has replaced the poison.
[[gnu::noinline]] void check_unwritten(const Lane& lane, const Site* site, const Region& region) {
  const Address address = lane.pending.address;
  const std::size_t skipped = region.is_open_to_host() ? 0 : address % 4;
  const std::size_t length =
      region.is_open_to_host() ? 4 : std::min(lane.pending.bytes, 4 - skipped);
  if (std::memcmp(as_pointer((address / 4 * 4) + skipped),
                  reinterpret_cast<const char*>(&poison) + skipped, length) != 0 ||
      !device().findings.is_new(site, nullptr)) {
    return;
  }
  device().findings.add(
      site, nullptr,
      {.finding =
           {.fault = Fault::memory,
            .message = "a GPU thread reads byte " + std::to_string(address - region.start) +
                       " of " + describe(region) + ", which nothing has written",
            .places = {place_of_lane(lane, "reads")},
            .advice =
                region.space == Space::shared
                    ? "Shared memory starts with whatever was there. Is every cell written first? "
                      "A thread with no element to load must still store something, such as 0."
                    : "A new allocation holds whatever was there. Copy the input to "
                      "it, or clear it with cudaMemset."},
       .unless_it_races = site});
}

void note_guesses(Lane& lane, Site* site) {
  if (lane.pending.use == Use::read) {
    lane.last_reads = {{{lane.pending.address, site}, lane.last_reads[0]}};
  } else if (lane.pending.may_be_guessed) {
    for (const auto& [address, read] : lane.last_reads) {
      if (address == lane.pending.address) {
        read->is_guess = true;
      }
    }
  }
}

// What the lanes of one request have in common.
class Checker {
 public:
  Checker(Warp& warp, Site* site, Use use, const Region& region, Shadow& shadow)
      : warp_(warp), site_(site), region_(region), shadow_(shadow), synced_(warp.block->synced) {
    mine_ =
        Access{.unit = warp.block->unit, .time = warp.grid->now, .site = site->number, .use = use};
    // What earlier blocks left in the shadow of shared memory means nothing.
    const bool is_shared = region.space == Space::shared;
    first_of_launch_ = is_shared ? mine_.unit : warp.grid->work.first;
    first_unfinished_ = is_shared ? mine_.unit : warp.grid->first_unfinished;
    first_valid_write_ = is_shared ? mine_.unit : region.starts_uninitialised();
    for (unsigned earlier = 0; earlier <= static_cast<unsigned>(Use::agreed_write); ++earlier) {
      conflicting_uses_ |= conflict(static_cast<Use>(earlier), use) ? 1U << earlier : 0;
    }
  }

  void check(Lane& lane) {
    const PendingAccess& pending = lane.pending;
    mine_.thread = lane.thread;
    note_guesses(lane, site_);
    const std::size_t offset = region_.shadow_offset(pending.address);
    if (Cell* cell = pending.bytes == 4 ? shadow_.word_at(offset) : nullptr) {
      check_cell(lane, *cell, true);
      return;
    }
    bool is_first = true;
    shadow_.for_each(offset, pending.bytes,
                     [&](Cell& cell) { check_cell(lane, cell, std::exchange(is_first, false)); });
  }

 private:
  bool comes_after(const Access& earlier) const {
    return earlier.unit < first_unfinished_ ||
           (earlier.unit == mine_.unit &&
            (earlier.time < synced_ || earlier.thread == mine_.thread)) ||
           is_ordered_otherwise(earlier, warp_, mine_.thread);
  }

  [[gnu::always_inline]] void compare(Lane& lane, const Access& earlier) const {
    if ((conflicting_uses_ >> static_cast<unsigned>(earlier.use) & 1) != 0 &&
        !comes_after(earlier)) {
      check_conflict(lane, earlier, mine_, region_, shadow_);
    }
  }

  // Only the first cell must have been written: a structure may have padding.
  [[gnu::always_inline]] void check_cell(Lane& lane, Cell& cell, bool is_first) const {
    const Use use = mine_.use;
    const bool holds_relaxed_write =
        cell.second.use == Use::relaxed_write && cell.second.unit >= first_of_launch_;
    if (cell.write.unit < first_valid_write_ && is_first &&
        (is_read(use) || lane.pending.is_atomic)) {
      check_unwritten(lane, site_, region_);
    }
    if (holds_relaxed_write && (use == Use::relaxed_read || lane.pending.is_atomic)) {
      warp_.acquired = std::max(warp_.acquired, cell.second.time);
    }
    compare(lane, cell.write);
    compare(lane, cell.first);
    compare(lane, cell.second);
    // Of the reads, the cell keeps the oldest that is not ordered before this one, and the newest.
    if (use == Use::write) {
      cell = Cell{mine_, Access(), Access()};
    } else if (use != Use::relaxed_write && comes_after(cell.first)) {
      cell.first = mine_;
    } else if (use == Use::relaxed_write || !holds_relaxed_write) {
      cell.second = mine_;
    }
  }

  Warp& warp_;
  Site* site_;
  const Region& region_;
  Shadow& shadow_;
  Time synced_;
  Access mine_;
  Unit first_of_launch_ = 0;
  Unit first_unfinished_ = 0;
  Unit first_valid_write_ = 0;
  unsigned conflicting_uses_ = 0;  // A bit for each.
};

}  // namespace

void check_accesses(Warp& warp, Mask lanes, Site* site, Use use, const Region& region,
                    Shadow& shadow) {
  Checker checker(warp, site, use, region, shadow);
  for (const unsigned lane : LanesIn(lanes)) {
    checker.check(*warp.lanes[lane]);
  }
}

void note_old_value(Lane& lane) {
  PossibleRace& possible_race = lane.possible_race;
  std::memcpy(possible_race.old.data(), as_pointer(possible_race.store.address),
              possible_race.store.bytes);
}

void resolve_possible_race(Lane& lane, bool stops_for_load) {
  PossibleRace& possible_race = lane.possible_race;
  const PendingAccess& store = possible_race.store;
  if (std::memcmp(possible_race.old.data(), as_pointer(store.address), store.bytes) != 0) {
    report_race(lane, possible_race.earlier, possible_race.mine, *possible_race.region,
                store.address);
  } else if (stops_for_load && !std::exchange(possible_race.has_seen_load, true)) {
    return;  // A structure's copy announces its store, then its load, and only then does both.
  } else {
    possible_race.shadow->for_each(possible_race.region->shadow_offset(store.address), store.bytes,
                                   [](Cell& cell) { cell.write.use = Use::agreed_write; });
  }
  lane.has_possible_race = false;
}

void check_outside_access(Region& region, Address address, std::size_t bytes, Use use, Unit unit,
                          const Clock& clock) {
  Streams& streams = device().streams;
  const Unit settled = streams.first_unfinished(clock);
  Site* site = unit == 0 ? nullptr : device().sites.on_host();
  const Access mine{
      .unit = unit, .site = unit == 0 ? 0 : device().sites.number_of(site), .use = use};
  bool has_reported = false;
  region.shadow.for_each(region.shadow_offset(address), bytes, [&](Cell& cell) {
    for (const Access* earlier : {&cell.write, &cell.first, &cell.second}) {
      const bool may_clash = earlier->unit >= settled && earlier->unit != unit && !has_reported &&
                             !(is_read(earlier->use) && is_read(use));
      if (const Work* work = may_clash ? streams.unfinished(earlier->unit, clock) : nullptr) {
        has_reported = true;
        site = site == nullptr ? device().sites.on_host() : site;
        const std::string who = unit == 0 ? "the host " : "a copy ";
        report_unawaited(*earlier, *work, site, place_with(site, who + verb_of(use, false)),
                         region);
      }
    }
    if (unit != 0 && use == Use::write) {
      cell = Cell{mine, Access(), Access()};
    } else if (unit != 0) {
      cell.first = mine;
    }
  });
}

void order_block(Block& block) {
  block.synced = ++block.warps[0].grid->now;
  for (const Warp& warp : block.warps) {
    block.acquired = std::max(block.acquired, warp.acquired);
  }
}

void order_lanes(Warp& warp, Mask lanes) {
  const Time now = ++warp.grid->now;
  if (lanes == warp.alive) {
    warp.synced = now;
    return;
  }
  warp.synced_pairs.resize(32);
  std::array<Time, 32> known{};
  for (const unsigned lane : LanesIn(lanes)) {
    std::ranges::transform(known, warp.synced_pairs[lane], known.begin(), std::ranges::max);
    known[lane] = now;
  }
  for (const unsigned lane : LanesIn(lanes)) {
    warp.synced_pairs[lane] = known;
  }
}

void order_by_fence(Warp& warp, bool beyond_the_block) {
  const Block& block = *warp.block;
  warp.fenced = ++warp.grid->now;
  if (beyond_the_block) {
    Fences& fences = warp.grid->fences[block.unit];
    fences.block = block.synced;
    fences.warps[&warp - block.warps.data()] = warp.fenced;
  }
}

}  // namespace gpusim
