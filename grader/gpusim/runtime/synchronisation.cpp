// A lane that reaches a shuffle, a vote or a reduction leaves its operands and waits. The operation
// completes when all living lanes of its mask wait at the same operation with the same mask: each
// then gets its result, and is released. A barrier opens when every living thread of the block is
// at one. A block in which all threads wait and nothing can complete is a deadlock.
#include "gpusim/runtime/synchronisation.hpp"

#include <cstdio>

#include "gpusim/runtime/device.hpp"
#include "gpusim/runtime/races.hpp"
#include "gpusim/runtime/trial.hpp"

namespace gpusim {
namespace {

constexpr const char* about_masks =
    "The mask must name exactly the lanes that make the call. Move the call out of the `if`, or "
    "work the mask out before it with __ballot_sync.";

constexpr const char* about_barriers =
    "Every thread of the block must reach the same __syncthreads(), equally often. Move it out of "
    "any `if` or loop that depends on the thread.";

std::string mask_text(Mask mask) {
  std::array<char, 16> text{};
  std::snprintf(text.data(), text.size(), "0x%08x", mask);
  return text.data();
}

// A lane that would read beyond its part of the warp keeps its own value.
unsigned source_of(unsigned lane, const WarpOperands& operands) {
  const unsigned first = lane & ~(operands.width - 1U);
  const unsigned end = first + operands.width;
  const unsigned given = operands.lane % 32;
  switch (operands.warp_operation) {
    case WarpOperation::shuffle_up:
      return lane >= first + given ? lane - given : lane;
    case WarpOperation::shuffle_down:
      return lane + given < end ? lane + given : lane;
    case WarpOperation::shuffle_xor:
      return (lane ^ given) < end ? lane ^ given : lane;
    default:
      return first + (given & (operands.width - 1U));
  }
}

std::int64_t combine(WarpOperation warp_operation, std::int64_t first, std::int64_t second) {
  switch (warp_operation) {
    case WarpOperation::add:
      return first + second;
    case WarpOperation::min:
      return std::min(first, second);
    case WarpOperation::max:
      return std::max(first, second);
    case WarpOperation::bit_and:
      return first & second;
    case WarpOperation::bit_or:
      return first | second;
    default:
      return first ^ second;
  }
}

template <typename Test>
Mask lanes_where(const Warp& warp, Mask lanes, Test test) {
  Mask chosen = 0;
  for (const unsigned lane : LanesIn(lanes)) {
    chosen |= test(warp.lanes[lane]->operands) ? 1U << lane : 0;
  }
  return chosen;
}

// What is the same for all lanes: a ballot or a reduction.
std::uint64_t warp_wide_result(const Warp& warp, Mask lanes, WarpOperation warp_operation) {
  if (warp_operation == WarpOperation::ballot) {
    return lanes_where(warp, lanes,
                       [](const WarpOperands& operands) { return operands.value != 0; });
  }
  std::uint64_t total = warp.lanes[first_of(lanes)]->operands.value;
  for (const unsigned lane :
       LanesIn(warp_operation >= WarpOperation::add ? lanes & (lanes - 1) : 0)) {
    total = combine(warp_operation, total, warp.lanes[lane]->operands.value);
  }
  return total;
}

void complete_operation(Warp& warp, Mask lanes, WarpOperation warp_operation) {
  if (warp_operation == WarpOperation::sync) {
    close_requests(warp);
    order_lanes(warp, lanes);
    return;
  }
  const std::uint64_t common = warp_wide_result(warp, lanes, warp_operation);
  for (const unsigned number : LanesIn(lanes)) {
    Lane& lane = *warp.lanes[number];
    lane.answer = common;
    if (warp_operation <= WarpOperation::shuffle_xor) {
      const unsigned source = source_of(number, lane.operands);
      lane.answer = (lanes >> source & 1) != 0 ? warp.lanes[source]->operands.value
                                               : undefined_value(lane, source);
    } else if (warp_operation == WarpOperation::match) {
      lane.answer = lanes_where(warp, lanes, [&](const WarpOperands& operands) {
        return operands.value == lane.operands.value;
      });
    }
  }
}

// A thread may return before a barrier. It may not iterate a loop past one at which others wait.
void detect_skipped_barrier(const Block& block, const Lane& waiting) {
  const Loop& own = waiting.loop;
  if (own.iterations == 0 || waiting.at < Position{own.end.caller, own.start} ||
      own.end < waiting.at) {
    return;
  }
  for (const Warp& warp : block.warps) {
    for (const unsigned number : LanesIn(warp.ended)) {
      const Lane& lane = *warp.lanes[number];
      if (lane.loop.start == own.start && lane.loop.end.caller == own.end.caller &&
          lane.loop.iterations > own.iterations) {
        const std::string skipper = name_of_thread(warp.grid->work, block.unit, lane.thread);
        fatal({.fault = Fault::deadlock,
               .message = skipper + " goes past a barrier at which other threads wait",
               .places = {place_of_lane(waiting, "waits")},
               .advice = about_barriers});
      }
    }
  }
}

}  // namespace

void join_warp_operation(Warp& warp, Mask group) {
  warp.ready &= ~group;
  for (const unsigned number : LanesIn(group)) {
    Lane& lane = *warp.lanes[number];
    const WarpOperands& operands = lane.operands;
    if (operands.warp_operation == WarpOperation::active_mask) {
      lane.answer = group;
      warp.released |= 1U << number;
      continue;
    }
    if ((operands.mask >> number & 1) == 0) {
      fatal({.fault = Fault::memory,
             .message = "undefined behaviour: lane " + std::to_string(number) +
                        " calls a warp function with the mask " + mask_text(operands.mask) +
                        ", which leaves it out",
             .places = {place_of_lane(lane, "")},
             .advice = about_masks});
    }
    if (operands.width > 32 || operands.width < 1 || !std::has_single_bit(0U + operands.width)) {
      fatal({.fault = Fault::memory,
             .message = "undefined behaviour: a shuffle of width " + std::to_string(operands.width),
             .places = {place_of_lane(lane, "")},
             .advice = "The width must be a power of two, up to 32."});
    }
    warp.at_warp_operation |= 1U << number;
  }
}

void complete_warp_operations(Warp& warp) {
  for (Mask left = warp.at_warp_operation; left != 0;) {
    const WarpOperands& first = warp.lanes[first_of(left)]->operands;
    const Mask present = lanes_where(warp, left, [&](const WarpOperands& operands) {
      return operands.warp_operation == first.warp_operation && operands.mask == first.mask;
    });
    left &= ~present;
    if (present == (first.mask & warp.alive)) {
      complete_operation(warp, present, first.warp_operation);
      warp.at_warp_operation &= ~present;
      warp.released |= present;
    }
  }
}

bool pass_barrier(Block& block) {
  if (std::ranges::any_of(block.warps, [](auto& warp) { return warp.at_barrier != warp.alive; })) {
    return false;
  }
  const Lane* first = nullptr;
  std::uint64_t votes = 0;
  for (const Warp& warp : block.warps) {
    for (const unsigned number : LanesIn(warp.alive)) {
      Lane& lane = *warp.lanes[number];
      if (first == nullptr) {
        first = &lane;
        detect_skipped_barrier(block, lane);
      }
      lane.loop.iterations = 0;
      votes += lane.answer;
      if (lane.at != first->at) {
        fatal({.fault = Fault::deadlock,
               .message = "the threads of a block wait at different barriers",
               .places = {place_of_lane(*first, "waits"), place_of_lane(lane, "waits")},
               .advice = about_barriers});
      }
    }
  }
  order_block(block);
  block.votes = votes;
  for (Warp& warp : block.warps) {
    close_requests(warp);
    warp.ended = 0;
    warp.released = std::exchange(warp.at_barrier, 0);
  }
  return true;
}

void report_stalled_block(const Block& block) {
  const Warp& warp = *std::ranges::find_if(
      block.warps, [](const Warp& one) { return one.at_warp_operation != 0; });
  const Lane& lane = *warp.lanes[first_of(warp.at_warp_operation)];
  const Mask present = lanes_where(warp, warp.at_warp_operation, [&](const WarpOperands& operands) {
    return operands.warp_operation == lane.operands.warp_operation &&
           operands.mask == lane.operands.mask;
  });
  const unsigned missing = first_of(lane.operands.mask & warp.alive & ~present);
  fatal({.fault = Fault::deadlock,
         .message = "the mask " + mask_text(lane.operands.mask) + " names lane " +
                    std::to_string(missing) + ", which never makes the same call with that mask",
         .places = {place_of_lane(lane, "waits"), place_of_lane(*warp.lanes[missing], "waits")},
         .advice = about_masks});
}

}  // namespace gpusim
