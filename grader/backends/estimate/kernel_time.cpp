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
TUNE(cycles_per_line, 1.0);
TUNE(issue_factor, 1.0);
TUNE(logic_factor, 1.0);
TUNE(spill_cycles, 1.0);
TUNE(shared_atomic_factor, 1.0);
TUNE(l2_factor, 1.0);
TUNE(turnover_factor, 1.0);
TUNE(chain_factor, 1.0);

struct Bound {
  std::string_view limit;
  double seconds = 0;
};

Bound largest_of(const std::vector<Bound>& bounds) {
  return *std::ranges::max_element(bounds, {}, &Bound::seconds);
}

// For the SM that has the most blocks.
std::vector<Bound> bounds_within_sm(const KernelProfile& profile, const Card& card) {
  const double blocks = profile[Demand::blocks];
  const double seconds = std::ceil(blocks / card.sms) / blocks / card.clock_hertz;
  const double spills = profile[Demand::spill_instructions];
  const double issue =
      std::max({issue_factor * (profile[Demand::issue_slots] + spills) / card.single_rate,
                logic_factor * profile[Demand::logic_instructions] / card.integer_rate,
                profile[Demand::multiply_instructions] / card.integer_rate});
  const std::vector<Bound> in_l1 = {
      {"the L1 cache, which serves one line of a request at a time",
       cycles_per_line * profile[Demand::l1_wavefronts] / card.shuffle_rate},
      {"shared memory and shuffles", profile[Demand::shared_wavefronts] / card.shuffle_rate},
      {"atomic operations in shared memory",
       shared_atomic_factor * profile[Demand::shared_atomic_passes] / card.shared_atomic_rate},
      {"register spills", spill_cycles * spills / card.shuffle_rate}};
  double l1_cycles = 0;
  for (const Bound& part : in_l1) {
    l1_cycles += part.seconds;
  }
  return {largest_of({{"instruction issue", issue * seconds},
                      {"the double-precision units",
                       profile[Demand::double_instructions] / card.double_rate * seconds},
                      {"the units for special functions and conversions",
                       profile[Demand::special_instructions] / card.special_rate * seconds}}),
          {largest_of(in_l1).limit, l1_cycles * seconds}};
}

double dram_seconds(double read, double written, const Card& card) {
  const double write_cost =
      std::max((2 / card.dram_copy_rate) - (1 / card.dram_read_rate), 1 / card.dram_read_rate);
  return (read / card.dram_read_rate) + (written * write_cost);
}

Bound bound_of_memory(const KernelProfile& profile, const Card& card) {
  const double loads = std::max(profile[Demand::l2_load_requests] * card.l2_load_seconds,
                                32 * profile[Demand::l2_load_sectors] / card.l2_read_rate);
  const double stores = std::max(profile[Demand::l2_store_requests] * card.l2_store_seconds,
                                 32 * profile[Demand::l2_store_sectors] / card.l2_write_rate);
  const double atomics = profile[Demand::l2_atomic_requests] * card.l2_atomic_seconds;
  const double to_host = profile[Demand::host_write_bytes];
  const double from_host = profile[Demand::host_read_bytes];
  return largest_of(
      {{"DRAM bandwidth",
        dram_seconds(profile[Demand::dram_read_bytes], profile[Demand::dram_write_bytes], card)},
       {atomics > loads + stores ? "atomic operations in global memory"
                                 : "requests to the L2 cache",
        l2_factor * (std::max(loads, stores) + atomics)},
       {"PCIe bandwidth", std::max({to_host / card.pinned_rate, from_host / card.pinned_rate,
                                    (to_host + from_host) / 2 / card.duplex_rate})}});
}

Bound bound_of_latency(const KernelProfile& profile, const Card& card) {
  const double blocks = profile[Demand::blocks];
  const double loaded = std::max(32 * profile[Demand::l2_load_sectors], 1.0);
  const double misses =
      std::min(1.0, misses_per_round_trip * profile[Demand::dram_read_bytes] / loaded);
  const double in_memory = profile[Demand::block_round_trips] *
                           (card.l2_cycles + (misses * (card.dram_cycles - card.l2_cycles)));
  const double all = profile[Demand::block_cycles] + (profile[Demand::block_round_trips] * misses *
                                                      (card.dram_cycles - card.l2_cycles));
  const double room = card.sms * profile[Demand::resident_blocks];
  const double waves = std::ceil(blocks / room);
  const double cycles =
      (latency_factor * std::max(waves * all / blocks, profile[Demand::longest_block_cycles])) +
      ((waves - 1) * turnover_factor * card.block_turnover_cycles);
  if (blocks < room / 2) {
    return {"latency, with too few blocks to hide it", cycles / card.clock_hertz};
  }
  return {in_memory > all / 2 ? "memory latency, with too few loads in flight"
                              : "the latency of dependent instructions and barriers",
          cycles / card.clock_hertz};
}

}  // namespace

KernelTime kernel_time(const KernelProfile& profile, const Card& card) {
  const double blocks = profile[Demand::blocks];
  std::vector<Bound> bounds = bounds_within_sm(profile, card);
  bounds.push_back(bound_of_memory(profile, card));
  bounds.push_back(bound_of_latency(profile, card));
  const double resident = std::min(profile[Demand::resident_blocks], std::ceil(blocks / card.sms));
  const double exponent =
      least_exponent + (exponent_per_doubling * std::log2(std::max(resident, 1.0)));
  const Bound overlapped = largest_of(bounds);
  double sum = 0;
  for (const Bound& bound : bounds) {
    sum += overlapped.seconds > 0 ? std::pow(bound.seconds / overlapped.seconds, exponent) : 0;
  }
  const double barriers = profile[Demand::grid_barriers] * card.grid_barrier_seconds;
  // Blocks wait in a queue for each of the last three, so the rest of their work is hidden.
  const Bound whole =
      largest_of({{barriers > overlapped.seconds ? "barriers of the whole grid" : overlapped.limit,
                   (overlapped.seconds * std::pow(sum, 1 / exponent)) + barriers},
                  {"the rate at which blocks start", blocks * card.block_start_seconds},
                  {"atomic operations on one address",
                   profile[Demand::contended_atomics] * card.contended_atomic_seconds},
                  {"blocks that each wait for the one before",
                   chain_factor * profile[Demand::chain_cycles] / card.clock_hertz}});
  const double busy =
      std::max({bounds[2].seconds / std::max(whole.seconds, 1e-12), blocks / card.sms});
  return {whole.seconds, std::min(busy, 1.0), whole.limit};
}

}  // namespace forkjoin
