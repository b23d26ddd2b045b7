// Each resource sets a least time: the demand on it over its rate. So does latency: the blocks'
// critical paths, of which as many overlap as there are resident blocks. With perfect overlap the
// launch would take the largest of these times, and with none their sum. The model takes a p-norm,
// which lies between the two, and comes closer to the largest the more blocks share an SM.
#include "backends/estimate/kernel_time.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#ifndef TUNE
#define TUNE(name, value) constexpr double name = value
#endif

namespace forkjoin {
namespace {

using gpusim::Card;
using gpusim::Demand;
using gpusim::KernelProfile;

// The model's own constants. They were fitted to the answers in tests/speeds that are not held
// back.
TUNE(least_exponent, 2.0);
TUNE(exponent_per_doubling, 0.6);
TUNE(latency_factor, 1.0);
TUNE(misses_per_round_trip, 1.5);
TUNE(slowest_warp, 0.1);
TUNE(queueing, 0.5);
TUNE(cycles_per_line, 1.0);
TUNE(issue_factor, 1.0);
TUNE(double_issue, 0.5);
TUNE(pipe_exponent, 4.0);
TUNE(spill_sectors, 4.0);
TUNE(shared_atomic_factor, 1.0);
TUNE(l2_factor, 1.0);
TUNE(cold_factor, 0.8);
TUNE(cycles_to_start_a_warp, 10.0);
TUNE(chain_factor, 1.0);
TUNE(polling_factor, 1.4);

struct Bound {
  std::string_view limit;
  double seconds = 0;
};

Bound largest_of(const std::vector<Bound>& bounds) {
  return *std::ranges::max_element(bounds, {}, &Bound::seconds);
}

// The p-norm of the times, with the limit of the largest.
Bound overlap(const std::vector<Bound>& bounds, double exponent) {
  const Bound largest = largest_of(bounds);
  double sum = 0;
  for (const Bound& bound : bounds) {
    sum += largest.seconds > 0 ? std::pow(bound.seconds / largest.seconds, exponent) : 0;
  }
  return {largest.limit, largest.seconds * std::pow(sum, 1 / exponent)};
}

// The seconds for each cycle that all SMs need together, given that the one with the most blocks
// decides.
double seconds_per_cycle(const KernelProfile& profile, const Card& card) {
  const double blocks = profile[Demand::blocks];
  return std::ceil(blocks / card.sms) / blocks / card.clock_hertz;
}

Bound bound_of_arithmetic(const KernelProfile& profile, const Card& card) {
  const double doubles = profile[Demand::double_instructions];
  const double slots =
      profile[Demand::issue_slots] + profile[Demand::spill_instructions] + (double_issue * doubles);
  Bound bound =
      overlap({{"instruction issue", issue_factor * slots / card.single_rate},
               {"integer arithmetic", profile[Demand::logic_instructions] / card.integer_rate},
               {"integer arithmetic", profile[Demand::multiply_instructions] / card.integer_rate},
               {"the double-precision units", doubles / card.double_rate},
               {"the units for special functions and conversions",
                profile[Demand::special_instructions] / card.special_rate}},
              pipe_exponent);
  bound.seconds *= seconds_per_cycle(profile, card);
  return bound;
}

// Shared memory and the L1 cache are one unit.
Bound bound_of_l1(const KernelProfile& profile, const Card& card) {
  Bound bound = overlap(
      {{"the L1 cache, which serves one line of a request at a time",
        cycles_per_line * profile[Demand::l1_wavefronts] / card.shuffle_rate},
       {"shared memory and shuffles", profile[Demand::shared_wavefronts] / card.shuffle_rate},
       {"atomic operations in shared memory",
        shared_atomic_factor * profile[Demand::shared_atomic_passes] / card.shared_atomic_rate},
       {"register spills", profile[Demand::spill_instructions] / card.shuffle_rate}},
      1);
  bound.seconds *= seconds_per_cycle(profile, card);
  return bound;
}

double dram_seconds(const KernelProfile& profile, const Card& card) {
  const double write_cost =
      std::max((2 / card.dram_copy_rate) - (1 / card.dram_read_rate), 1 / card.dram_read_rate);
  return (profile[Demand::dram_read_bytes] / card.dram_read_rate) +
         (profile[Demand::dram_write_bytes] * write_cost);
}

Bound bound_of_memory(const KernelProfile& profile, const Card& card) {
  const double loads = std::max(profile[Demand::l2_load_requests] * card.l2_load_seconds,
                                32 * profile[Demand::l2_load_sectors] / card.l2_read_rate);
  const double stores =
      std::max(std::max(profile[Demand::l2_store_requests], profile[Demand::partial_sectors]) *
                   card.l2_store_seconds,
               32 * profile[Demand::l2_store_sectors] / card.l2_write_rate);
  const double atomics = profile[Demand::l2_atomic_requests] * card.l2_atomic_seconds;
  const bool leaves_l2 = profile[Demand::dram_write_bytes] > card.l2_bytes / 2;
  const double to_host = profile[Demand::host_write_bytes];
  const double from_host = profile[Demand::host_read_bytes];
  return largest_of(
      {{"DRAM bandwidth", dram_seconds(profile, card)},
       {atomics > loads + stores ? "atomic operations in global memory"
                                 : "requests to the L2 cache",
        l2_factor * (std::max(loads, stores) + atomics)},
       {"stores that each fill only a part of a sector",
        leaves_l2 ? cold_factor * profile[Demand::cold_partial_sectors] * card.partial_store_seconds
                  : 0},
       {"register spills",
        32 * spill_sectors * profile[Demand::spill_instructions] / card.l2_write_rate},
       {"PCIe bandwidth", std::max({to_host / card.pinned_rate, from_host / card.pinned_rate,
                                    (to_host + from_host) / 2 / card.duplex_rate})}});
}

// DRAM answers more slowly the busier it is, and a block waits for its slowest warp.
Bound bound_of_latency(const KernelProfile& profile, const Card& card, double dram_load) {
  const double blocks = profile[Demand::blocks];
  const double warps = std::max(profile[Demand::warps_per_block], 1.0);
  const double trips = profile[Demand::block_round_trips];
  const double loaded = std::max(32 * profile[Demand::l2_load_sectors], 1.0);
  const double misses =
      std::min(1.0, misses_per_round_trip * profile[Demand::dram_read_bytes] / loaded);
  const double dram_cycles = card.dram_cycles * (1 + (queueing * dram_load));
  const double longer = misses * (dram_cycles - card.l2_cycles);
  const double straggling =
      std::min(trips, blocks) * misses * dram_cycles * slowest_warp * std::log2(warps);
  const double all = (latency_factor * (profile[Demand::block_cycles] - (trips * card.l2_cycles))) +
                     (trips * (card.l2_cycles + longer)) + straggling;
  const double room = card.sms * profile[Demand::resident_blocks];
  const double waves = std::ceil(blocks / room);
  const double turnover = card.block_turnover_cycles + (cycles_to_start_a_warp * warps);
  const double seconds =
      (std::max(waves * all / blocks, profile[Demand::longest_block_cycles]) + (waves * turnover)) /
      card.clock_hertz;
  if (blocks < room / 2) {
    return {"latency, with too few blocks to hide it", seconds};
  }
  return {trips * (card.l2_cycles + longer) > all / 2
              ? "memory latency, with too few loads in flight"
              : "the latency of dependent instructions and barriers",
          seconds};
}

}  // namespace

KernelTime kernel_time(const KernelProfile& profile, const Card& card) {
  const double blocks = profile[Demand::blocks];
  const double resident = std::min(profile[Demand::resident_blocks], std::ceil(blocks / card.sms));
  const double exponent =
      least_exponent + (exponent_per_doubling * std::log2(std::max(resident, 1.0)));
  const Bound memory = bound_of_memory(profile, card);
  Bound overlapped{.seconds = std::numeric_limits<double>::infinity()};
  // The load on DRAM and the time depend on each other.
  for (int iteration = 0; iteration < 4; ++iteration) {
    const double dram_load = dram_seconds(profile, card) / std::max(overlapped.seconds, 1e-12);
    overlapped = overlap({bound_of_arithmetic(profile, card), bound_of_l1(profile, card), memory,
                          bound_of_latency(profile, card, dram_load)},
                         exponent);
  }
  overlapped.seconds *= profile[Demand::polls] != 0 ? polling_factor : 1;
  const Bound with_barriers = overlap(
      {overlapped,
       {"barriers of the whole grid", profile[Demand::grid_barriers] * card.grid_barrier_seconds}},
      1);
  // Blocks wait in a queue for each of the last three, so the rest of their work is hidden.
  const Bound whole =
      largest_of({with_barriers,
                  {"the rate at which blocks start", blocks * card.block_start_seconds},
                  {"atomic operations on one address", profile[Demand::contended_seconds]},
                  {"blocks that each wait for the one before",
                   chain_factor * profile[Demand::chain_cycles] / card.clock_hertz}});
  const double busy = std::max(memory.seconds / std::max(whole.seconds, 1e-12), blocks / card.sms);
  return {whole.seconds, std::min(busy, 1.0), whole.limit};
}

}  // namespace forkjoin
