// False sharing is seen in two ways. Bursts of two threads in one call may use different bytes of
// one cache line, which at least one of them writes. Or the threads may be far apart in a large
// array at the moments of their bursts, while each leaves gaps in its stores that the other fills.
#include <algorithm>

#include "profile/cpu/trace.hpp"

namespace forkjoin::cpu {
namespace {

struct LineBytes {
  std::uint64_t used = 0;
  std::uint64_t written = 0;
};

using CallAndLine = std::pair<std::uint32_t, std::uint64_t>;
using UseByThread = std::map<std::uint32_t, LineBytes>;

enum class Sharing : std::uint8_t { none, same_bytes, other_bytes };

Sharing sharing_of(const UseByThread& threads, std::uint32_t thread) {
  const LineBytes& own = threads.at(thread);
  Sharing sharing = Sharing::none;
  for (const auto& [number, other] : threads) {
    if (number == thread || (own.written | other.written) == 0) {
      continue;
    }
    if (((own.written & other.used) | (own.used & other.written)) != 0) {
      return Sharing::same_bytes;
    }
    sharing = Sharing::other_bytes;
  }
  return sharing;
}

void mark_shared_lines(Trace& trace) {
  std::map<CallAndLine, UseByThread> lines;
  for (const TraceBurst& burst : trace) {
    for (const TraceStep& step : burst.steps) {
      if (step.address != 0) {
        LineBytes& bytes = lines[{burst.call, step.address / line_bytes}][burst.thread];
        bytes.used |= bytes_in_line(step);
        bytes.written |= step.instruction->stores ? bytes_in_line(step) : 0;
      }
    }
  }
  // A burst sees few of a table's entries, so it is the instruction that is judged, not the line.
  std::map<CodePlace, std::map<Sharing, std::vector<TraceStep*>>> accesses;
  for (TraceBurst& burst : trace) {
    for (TraceStep& step : burst.steps) {
      if (step.address != 0) {
        const UseByThread& threads = lines.at({burst.call, step.address / line_bytes});
        accesses[step.place][sharing_of(threads, burst.thread)].push_back(&step);
      }
    }
  }
  for (auto& [place, kinds] : accesses) {
    if (kinds[Sharing::other_bytes].size() > 4 * kinds[Sharing::same_bytes].size()) {
      for (TraceStep* step : kinds[Sharing::other_bytes]) {
        step->is_falsely_shared = true;
      }
    }
  }
}

void mark_interleaved_stores(Trace& trace) {
  struct Stores {
    std::map<std::uint32_t, std::uint64_t> bytes;  // For each thread: of any line.
    std::vector<TraceStep*> steps;
  };
  std::map<std::pair<std::uint32_t, CodePlace>, Stores> of_instruction;
  for (TraceBurst& burst : trace) {
    for (TraceStep& step : burst.steps) {
      // A store that an unrolled loop repeats at other offsets leaves no gap.
      if (step.address != 0 && step.instruction->stores && step.stride > 0 &&
          step.stride <= static_cast<std::int64_t>(line_bytes) && step.leaves_gaps) {
        Stores& stores = of_instruction[{burst.call, step.place}];
        stores.bytes[burst.thread] |= bytes_in_line(step);
        stores.steps.push_back(&step);
      }
    }
  }
  for (const auto& [key, stores] : of_instruction) {
    std::uint64_t all = 0;
    std::uint64_t overlap = 0;
    for (const auto& [thread, bytes] : stores.bytes) {
      overlap |= all & bytes;
      all |= bytes;
    }
    if (stores.bytes.size() > 1 && overlap == 0 && stores.steps.size() > 32) {
      for (TraceStep* step : stores.steps) {
        step->is_falsely_shared = true;
      }
    }
  }
}

}  // namespace

void mark_false_sharing(Trace& trace) {
  mark_shared_lines(trace);
  mark_interleaved_stores(trace);
}

}  // namespace forkjoin::cpu
