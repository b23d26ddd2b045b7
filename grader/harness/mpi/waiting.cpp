// Every blocking call is a loop that polls. Deadlock is detected by counting turns instead of
// seconds: a turn ends when each rank of the team has polled without success, and any progress
// resets the count. A rank that computes or waits for a core does not poll, so it stops the count,
// however busy the machine is. After 250 turns, and more for the bytes in flight, rank 0 reports a
// deadlock.
#include "harness/mpi/waiting.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "forkjoin/mpi.hpp"
#include "harness/mpi/deadlock.hpp"
#include "harness/mpi/matching.hpp"
#include "harness/mpi/rank.hpp"
#include "harness/mpi/trace.hpp"
#include "harness/mpi/vector_clocks.hpp"
#include "harness/mpi/window_races.hpp"
#include "harness/tasks.hpp"
#include "harness/work_watch.hpp"

namespace forkjoin::mpi {
namespace {

// A short message needs up to three turns, and a collective call a few for each rank.
constexpr long turns_to_settle = 30;
constexpr long turns_to_deadlock = 250;

// A long one travels in pieces, which are many times this size.
constexpr std::int64_t bytes_in_a_turn = 8192;

// MPI moves messages only while it is called.
void move_messages() {
  int found = 0;
  PMPI_Iprobe(0, 0, self().alone, &found, MPI_STATUS_IGNORE);
}

class Waiting {
 public:
  Waiting() {
    self().waiting = true;
    self().polling = true;
  }
  Waiting(const Waiting&) = delete;
  Waiting& operator=(const Waiting&) = delete;
  ~Waiting() {
    self().waiting = false;
    self().polling = false;
  }

  // The sleeps grow, so that a long wait costs little.
  void pause() {
    match_receives();
    move_messages();
    harness::sleep_briefly(std::min(2000L, 3 * pauses_++));
  }

 private:
  long pauses_ = 0;
};

// This and the next need the lock.
void count_poll() {
  StallDetector& stall = shared_state().stall;
  stall.polled |= only(self().number);
  if (stall.polled == self().team()) {
    stall.polled = 0;
    ++stall.turns;
  }
}

bool has_stalled(long turns) {
  if (shared_state().stall.turns < turns) {
    return false;
  }
  std::int64_t bytes = 0;
  for (const RankState& rank_state : shared_state().rank_states) {
    bytes += rank_state.inbox.matched_bytes;
    for (std::size_t i = 0; i < rank_state.inbox.size; ++i) {
      bytes += rank_state.inbox.messages.at(i).bytes + 256;
    }
  }
  for (const CollectiveCall& collective_call : shared_state().collective_calls) {
    for (int rank = 0; collective_call.group != 0 && rank < most_ranks; ++rank) {
      bytes += std::ranges::max(collective_call.shares.at(rank).gives, {}, &Amount::bytes).bytes;
    }
  }
  return shared_state().stall.turns >= turns + (bytes / bytes_in_a_turn);
}

// A rank that does next to nothing between two failed polls is waiting, and not working.
void discount_polling_loop() {
  constexpr std::uint64_t most_blocks_of_an_iteration = 256;
  static std::uint64_t at_last_poll = 0;
  const std::uint64_t now = harness::blocks_run_by_this_thread();
  if (const std::uint64_t blocks = now - std::exchange(at_last_poll, now);
      blocks <= most_blocks_of_an_iteration) {
    self().blocks_of_polling += blocks;
  }
}

bool is_abandoned() {
  return !self().in_answer && shared_state().failed_test == self().test;
}

bool all_have_reached(std::atomic<long> RankState::* counter, int ranks) {
  const long own = self().rank_state().*counter;
  return std::all_of(shared_state().rank_states.begin(), shared_state().rank_states.begin() + ranks,
                     [&](const RankState& rank_state) { return rank_state.*counter >= own; });
}

}  // namespace

void note_progress() {
  const SharedStateLock lock;
  StallDetector& stall = shared_state().stall;
  stall = {.settling = stall.settling};
}

void wait_until(const std::function<bool()>& is_done,
                const std::function<WaitReason()>& wait_reason) {
  Waiting waiting;
  while (true) {
    // Read first: a rank that has failed has also done its part in every wait before that.
    const bool abandoned = is_abandoned();
    if (is_done()) {
      note_progress();
      return;
    }
    if (abandoned) {
      throw TestAbandoned();
    }
    const WaitReason why = wait_reason();
    {
      const SharedStateLock lock;
      self().rank_state().waits_in = self().call;
      self().rank_state().wait_reason = why;
      count_poll();
      const StallDetector& stall = shared_state().stall;
      if (self().number == 0 && stall.settling == 0 && !stall.has_own_poll &&
          has_stalled(turns_to_deadlock)) {
        stop(explain_deadlock());
      }
    }
    waiting.pause();
  }
}

bool poll_once(const std::function<bool()>& is_done) {
  static long failures = 0;
  self().polling = true;
  match_receives();
  move_messages();
  const bool done = is_done();
  self().polling = false;
  if (done) {
    return true;
  }
  discount_polling_loop();
  trace_failed_poll();
  {
    const SharedStateLock lock;
    shared_state().stall.has_own_poll = true;
    count_poll();
  }
  // Seldom, since the caller may have work to do between its polls.
  if (++failures % 64 == 0) {
    harness::sleep_briefly(20);
  }
  return false;
}

void let_senders_catch_up(long turns, double most_seconds) {
  const double deadline = harness::seconds_now() + most_seconds;
  while (harness::seconds_now() < deadline) {
    {
      const SharedStateLock lock;
      count_poll();
      if (shared_state().stall.turns >= turns) {
        return;
      }
    }
    move_messages();
    harness::sleep_briefly(50);
  }
}

void let_ranks_settle() {
  const Ranks own = only(self().number);
  StallDetector& stall = shared_state().stall;
  for (Waiting waiting;; waiting.pause()) {
    if (is_abandoned()) {
      throw TestAbandoned();
    }
    const SharedStateLock lock;
    stall.settling |= own;
    count_poll();
    if (std::countr_zero(stall.settling) == self().number && has_stalled(turns_to_settle)) {
      stall = {.settling = stall.settling & ~own};
      return;
    }
  }
}

void team_barrier() {
  publish_local_accesses();
  end_step();
  ++self().rank_state().team_barriers;
  note_progress();
  wait_until([] { return all_have_reached(&RankState::team_barriers, self().team_size); },
             [] { return WaitReason(); });
  happen_after_ranks(self().team());
}

void world_barrier() {
  ++self().rank_state().world_barriers;
  for (Waiting waiting; !all_have_reached(&RankState::world_barriers, self().world_size);) {
    waiting.pause();
  }
}

}  // namespace forkjoin::mpi
