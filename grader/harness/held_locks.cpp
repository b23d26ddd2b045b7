#include "harness/held_locks.hpp"

#include <algorithm>
#include <atomic>

#include "harness/channel.hpp"

namespace forkjoin::harness {
namespace {

std::atomic<bool> deep_locking_reported = false;
thread_local int locks_held = 0;

}  // namespace

void note_locked() {
  if (++locks_held >= 3 && !deep_locking_reported.exchange(true)) {
    send({"deep-locking"});
  }
}

void note_unlocked() {
  locks_held = std::max(0, locks_held - 1);
}

}  // namespace forkjoin::harness
