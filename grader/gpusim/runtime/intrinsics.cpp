// The functions of CUDA through which a kernel deals with other threads.
#include <cstring>

#include "gpusim/atomics.hpp"
#include "gpusim/runtime/accesses.hpp"
#include "gpusim/runtime/device.hpp"
#include "gpusim/runtime/hooks.hpp"
#include "gpusim/runtime/lanes.hpp"
#include "gpusim/runtime/races.hpp"

namespace gpusim {
namespace {

constinit thread_local Lane* lane_in_definition = nullptr;

Lane& this_lane() {
  if (running == nullptr) {
    fatal({.fault = Fault::crash,
           .message = "the host calls a function that only a kernel can call",
           .advice = "Call it from a __global__ function, and launch that with <<<...>>>."});
  }
  return *running;
}

// The number of threads that voted yes.
[[gnu::always_inline]] inline int vote_at_barrier(bool yes, Address pc) {
  Lane& lane = this_lane();
  lane.answer = yes ? 1 : 0;
  stop_at_barrier(lane, pc);
  return lane.warp->block->votes;
}

// The lanes that come to a fence together pass it together, after all their earlier accesses.
void fence(bool beyond_the_block, Address pc) {
  Lane& lane = this_lane();
  stop_for(Stop::back_edge, lane, pc);
  close_requests(*lane.warp);
  order_by_fence(*lane.warp, beyond_the_block);
}

}  // namespace

bool is_on_host() {
  return running == nullptr;
}

int begin_variable() {
  lane_in_definition = std::exchange(running, nullptr);
  is_unobserved = true;
  return 0;
}

int end_variable(const volatile void* address, std::size_t bytes, Space space, const char* name) {
  running = lane_in_definition;
  is_unobserved = false;
  Region& region = device().regions.adopt(address_of(address), bytes, space, name);
  if (space == Space::shared && running != nullptr) {
    use_shared(*running->warp->block, region);
  }
  return 0;
}

std::uint64_t call_warp_operation(WarpOperation warp_operation, unsigned mask, std::uint64_t value,
                                  unsigned lane, int width) {
  Lane& own = this_lane();
  own.operands = {warp_operation, mask, value, lane, width};
  stop_for(Stop::warp_operation, own, GPUSIM_CALLER);
  return own.answer;
}

unsigned own_lane() {
  return this_lane().thread % 32;
}

unsigned nth_lane(unsigned lanes, unsigned rank) {
  for (; rank > 0; --rank) {
    lanes &= lanes - 1;
  }
  return first_of(lanes);
}

unsigned by_rank(unsigned lanes, unsigned chosen) {
  unsigned ranks = 0;
  for (const unsigned lane : LanesIn(lanes & chosen)) {
    ranks |= 1U << std::popcount(lanes & ((1U << lane) - 1));
  }
  return ranks;
}

void begin_atomic(void* address, void* old, std::size_t bytes, bool may_be_guessed) {
  Lane& lane = this_lane();
  lane.at.pc = GPUSIM_CALLER;
  if (address_of(address) % bytes != 0) {
    report_misaligned(address_of(address), bytes, lane.at.pc);
  }
  if (lane.stack.holds(address_of(address))) {
    fatal({.fault = Fault::memory,
           .message = "an atomic operation on a thread's own local variable",
           .advice = "Atomic operations work only on global and shared memory."});
  }
  lane.pending = {.address = address_of(address),
                  .bytes = bytes,
                  .use = Use::relaxed_write,
                  .is_atomic = true,
                  .may_be_guessed = may_be_guessed};
  stop_for(Stop::access, lane, lane.at.pc);
  std::memcpy(old, address, bytes);
}

void end_atomic(void* address, const void* next, std::size_t bytes) {
  if (std::memcmp(address, next, bytes) == 0) {
    note_poll(*running, address_of(address));
  } else {
    std::memcpy(address, next, bytes);
    ++running->warp->grid->progress;
  }
}

}  // namespace gpusim

void __syncthreads() {
  gpusim::stop_at_barrier(gpusim::this_lane(), GPUSIM_CALLER);
}

int __syncthreads_count(int predicate) {
  return gpusim::vote_at_barrier(predicate != 0, GPUSIM_CALLER);
}

int __syncthreads_and(int predicate) {
  return gpusim::vote_at_barrier(predicate == 0, GPUSIM_CALLER) == 0 ? 1 : 0;
}

int __syncthreads_or(int predicate) {
  return gpusim::vote_at_barrier(predicate != 0, GPUSIM_CALLER) > 0 ? 1 : 0;
}

void __threadfence_block() {
  gpusim::fence(false, GPUSIM_CALLER);
}

void __threadfence() {
  gpusim::fence(true, GPUSIM_CALLER);
}

void __threadfence_system() {
  gpusim::fence(true, GPUSIM_CALLER);
}

void __nanosleep(unsigned /*nanoseconds*/) {}

// It only has to advance, so that a loop that waits for some cycles ends.
long long clock64() {
  gpusim::Grid& grid = *gpusim::this_lane().warp->grid;
  ++grid.progress;
  return grid.cycles += 1000;
}

void __trap() {
  gpusim::this_lane().at.pc = GPUSIM_CALLER;
  gpusim::fatal({.fault = gpusim::Fault::crash, .message = "a kernel called __trap()"});
}
