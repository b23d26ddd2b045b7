// Which accesses miss the L1 cache, and why. Each burst is played on an empty cache. A real one
// remembers more than a burst, so a miss counts only if its instruction, over all bursts, moves
// over more memory than the cache holds.
#include <algorithm>
#include <bit>

#include "profile/cpu/trace.hpp"

namespace forkjoin::cpu {
namespace {

constexpr double l1_cache_bytes = 48 << 10;

// Addresses that are further apart than this belong to different allocations.
constexpr std::uint64_t largest_gap = 16 << 20;

// 64 sets of 12 ways, each with its most recently used line last.
class L1Cache {
 public:
  bool hits(std::uint64_t line) {
    std::vector<std::uint64_t>& set = sets_[line % sets_.size()];
    const bool is_hit = std::erase(set, line) > 0;
    if (set.size() == 12) {
      set.erase(set.begin());
    }
    set.push_back(line);
    return is_hit;
  }

 private:
  std::array<std::vector<std::uint64_t>, 64> sets_;
};

bool is_data_access(const TraceStep& step) {
  return step.address != 0 && !step.is_on_stack;
}

double widest_range(std::vector<std::uint64_t>& addresses) {
  std::sort(addresses.data(), addresses.data() + addresses.size());
  std::uint64_t widest = 0;
  std::uint64_t start = addresses[0];
  for (std::size_t i = 1; i < addresses.size(); ++i) {
    start = addresses[i] - addresses[i - 1] > largest_gap ? addresses[i] : start;
    widest = std::max(widest, addresses[i] - start);
  }
  return static_cast<double>(widest);
}

std::map<CodePlace, double> footprints_of(const Trace& trace) {
  std::map<CodePlace, std::vector<std::uint64_t>> addresses;
  for (const TraceBurst& burst : trace) {
    for (const TraceStep& step : burst.steps) {
      if (is_data_access(step)) {
        addresses[step.place].push_back(step.address);
      }
    }
  }
  std::map<CodePlace, double> footprints;
  for (auto& [place, all] : addresses) {
    footprints[place] = widest_range(all);
  }
  return footprints;
}

void mark_burst(TraceBurst& burst, const std::map<CodePlace, double>& footprints) {
  std::map<std::uint64_t, std::uint64_t> used;  // The bytes of each line.
  for (const TraceStep& step : burst.steps) {
    if (is_data_access(step)) {
      used[step.address / line_bytes] |= bytes_in_line(step);
      const std::uint64_t end = (step.address % line_bytes) + step.instruction->memory->bytes;
      if (end > line_bytes) {  // An unaligned vector.
        used[(step.address / line_bytes) + 1] |= (std::uint64_t{1} << (end - line_bytes)) - 1;
      }
    }
  }
  // The burst ends in the middle of a line, so a neighbour's use counts too.
  const auto is_well_used = [&](std::uint64_t line) {
    return std::ranges::any_of(std::array{line - 1, line, line + 1}, [&](std::uint64_t near) {
      const auto found = used.find(near);
      return found != used.end() && std::popcount(found->second) >= 24;
    });
  };
  L1Cache cache;
  std::map<CodePlace, const TraceStep*> last;
  for (TraceStep& step : burst.steps) {
    if (!is_data_access(step)) {
      continue;
    }
    const TraceStep* earlier = std::exchange(last[step.place], &step);
    step.stride =
        earlier == nullptr ? 0 : static_cast<std::int64_t>(step.address - earlier->address);
    step.footprint = footprints.at(step.place);
    const std::uint64_t line = step.address / line_bytes;
    step.leaves_gaps = std::popcount(used.at(line)) <= 32;
    if (cache.hits(line) || step.footprint <= l1_cache_bytes || earlier == nullptr) {
      continue;
    }
    if (is_well_used(line)) {
      step.line_use = LineUse::streamed;
    } else {
      step.line_use = step.stride == earlier->stride ? LineUse::strided : LineUse::scattered;
    }
  }
}

}  // namespace

void mark_line_use(Trace& trace) {
  const std::map<CodePlace, double> footprints = footprints_of(trace);
  for (TraceBurst& burst : trace) {
    mark_burst(burst, footprints);
  }
}

}  // namespace forkjoin::cpu
