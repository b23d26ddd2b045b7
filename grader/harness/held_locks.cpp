// The search is the GoodLock algorithm. A thread that wants a lock adds an edge to it from each
// lock that it holds, labelled with all of those. A cycle can deadlock only if no two of its labels
// share a lock, since that *gate lock* would let only one of the two threads in. Its edges
// must also belong to one phase.
//
// The containers hold only types of this file and free nothing, and their lock is a bare atomic, so
// ThreadSanitizer sees none of this (see libomp/sanitizer.hpp).
#include "harness/held_locks.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>

#include "harness/channel.hpp"

namespace forkjoin::harness {
namespace {

// Each limit can hide a cycle, but not invent one.
constexpr std::size_t most_held_locks = 8;
constexpr std::size_t most_lock_edges = 20'000;
constexpr int most_steps_from_an_edge = 5'000;

// NOLINTNEXTLINE(performance-enum-size)
enum class LockNumber : std::uint32_t { none };

// The outermost locks of a thread. The unused places are at the end, and zero.
using HeldLocks = const void* [most_held_locks];

struct LockAddress {
  const void* address;

  std::strong_ordering operator<=>(const LockAddress&) const = default;
};

struct LockEdge {
  std::uint64_t phase = 0;
  LockNumber from = LockNumber::none;
  LockNumber to = LockNumber::none;
  std::array<LockNumber, most_held_locks> held = {};

  std::strong_ordering operator<=>(const LockEdge&) const = default;
};

// From its last edge back to its first.
struct LockPath {
  const LockEdge& edge;
  const LockPath* earlier;
};

bool shares_a_gate(const LockEdge& edge, const LockPath* path) {
  for (; path != nullptr; path = path->earlier) {
    const auto shared = std::ranges::find_first_of(edge.held, path->edge.held);
    if (shared != edge.held.end() && *shared != LockNumber::none) {
      return true;
    }
  }
  return false;
}

class LockGraph {
 public:
  // Returns whether that closes a cycle with no gate lock.
  bool add_edges(const HeldLocks& held, const void* wanted) {
    LockEdge edge{.phase = current_phase != nullptr ? current_phase() : 0, .to = number_of(wanted)};
    for (std::size_t i = 0; i < most_held_locks; ++i) {
      edge.held[i] = number_of(held[i]);
    }
    for (const LockNumber from : edge.held) {
      edge.from = from;
      steps_left_ = most_steps_from_an_edge;
      if (from != LockNumber::none && edges_.size() < most_lock_edges &&
          edges_.insert(edge).second && leads_to(from, {.edge = edge, .earlier = nullptr})) {
        return true;
      }
    }
    return false;
  }

  void forget(const void* lock) { numbers_[{lock}] = LockNumber::none; }

 private:
  LockNumber number_of(const void* lock) {
    LockNumber& number = numbers_[{lock}];
    if (number == LockNumber::none && lock != nullptr) {
      number = static_cast<LockNumber>(++locks_seen_);
    }
    return number;
  }

  bool leads_to(LockNumber goal, const LockPath& path) {
    for (auto next = edges_.lower_bound({.phase = path.edge.phase, .from = path.edge.to});
         next != edges_.end() && next->phase == path.edge.phase && next->from == path.edge.to &&
         --steps_left_ > 0;
         ++next) {
      if (!shares_a_gate(*next, &path) &&
          (next->to == goal || leads_to(goal, {.edge = *next, .earlier = &path}))) {
        return true;
      }
    }
    return false;
  }

  std::map<LockAddress, LockNumber> numbers_;
  std::set<LockEdge> edges_;
  std::uint32_t locks_seen_ = 0;
  int steps_left_ = 0;
};

const bool seeks_lock_cycles = setting_is_on("FORKJOIN_LOCK_CYCLES");
std::atomic<bool> lock_cycle_reported = false;
thread_local HeldLocks locks_held = {};

template <typename Action>
void with_lock_graph(const Action& action) {
  static std::atomic<bool> in_use = false;
  static LockGraph* graph = nullptr;
  if (lock_cycle_reported || !seeks_lock_cycles) {
    return;
  }
  while (in_use.exchange(true)) {
    syscall(SYS_sched_yield);
  }
  if (graph == nullptr) {
    graph = new LockGraph;
  }
  action(*graph);
  in_use = false;
}

}  // namespace

void note_wanted(const void* lock) {
  // A recursive mutex that the thread already holds is no wait.
  for (const void* held : locks_held) {
    if (held == lock) {
      return;
    }
  }
  if (locks_held[0] == nullptr) {
    return;
  }
  bool has_cycle = false;
  with_lock_graph([&](LockGraph& graph) { has_cycle = graph.add_edges(locks_held, lock); });
  if (has_cycle && !lock_cycle_reported.exchange(true)) {
    send({"lock-cycle"});
  }
}

void note_locked(const void* lock) {
  for (const void*& place : locks_held) {
    if (place == nullptr) {
      place = lock;
      break;
    }
  }
}

void note_unlocked(const void* lock) {
  bool is_found = false;
  for (std::size_t i = 0; i < most_held_locks; ++i) {
    is_found = is_found || locks_held[i] == lock;
    if (is_found) {
      locks_held[i] = i + 1 < most_held_locks ? locks_held[i + 1] : nullptr;
    }
  }
}

void note_new_lock(const void* lock) {
  with_lock_graph([&](LockGraph& graph) { graph.forget(lock); });
}

}  // namespace forkjoin::harness
