#include <atomic>
#include <forkjoin/test.hpp>
#include <forkjoin/threads.hpp>
#include <list>

#include "barrier.hpp"

namespace {

using forkjoin::Background;

TEST(Barrier, ATeamOfOneNeverWaits) {
  const auto barrier = make_barrier(1);
  forkjoin::input("threads", 1, "rounds", 1000);
  for (int round = 0; round < 1000; ++round) {
    barrier->arrive_and_wait();
  }
}

// This thread comes last to every round, once all the others have stopped.
void come_late(int threads, int rounds, const char* advice) {
  const auto barrier = make_barrier(threads);
  forkjoin::input("threads", threads, "rounds", rounds, "calls", "one thread is always late");
  std::atomic<int> late_arrivals = 0;
  std::atomic<int> early_returns = 0;
  std::list<Background> others;
  for (int rank = 1; rank < threads; ++rank) {
    others.emplace_back([&] {
      for (int round = 1; round <= rounds; ++round) {
        barrier->arrive_and_wait();
        early_returns += late_arrivals < round ? 1 : 0;
      }
    });
  }
  for (int round = 1; round <= rounds; ++round) {
    for (Background& other : others) {
      other.blocks();
    }
    ++late_arrivals;
    barrier->arrive_and_wait();
  }
  others.clear();
  ASSERT_TRUE(early_returns == 0) << "A call returned before the last thread had arrived. "
                                  << advice;
}

TEST(Barrier, NobodyLeavesBeforeTheLastArrives) {
  come_late(2, 1, "All but the last must wait.");
  come_late(4, 1, "All but the last must wait.");
}

TEST(Barrier, SpuriousWakeupsAreIgnored) {
  const forkjoin::SpuriousWakeups wakeups;
  come_late(2, 1,
            "A wait can end with no notification. How can a thread tell that its round is over?");
}

TEST(Barrier, LaterRoundsWaitToo) {
  come_late(2, 3, "Is the barrier as good as new after a round?");
  come_late(3, 2, "Is the barrier as good as new after a round?");
}

TEST(Barrier, TwoBarriersAreIndependent) {
  const auto pair = make_barrier(2);
  const auto single = make_barrier(1);
  forkjoin::input("calls", "a thread waits at a barrier for two; another passes a barrier for one");
  Background waiter([&] { pair->arrive_and_wait(); });
  waiter.blocks();
  single->arrive_and_wait();
  const bool still_waits = waiter.blocks();
  pair->arrive_and_wait();
  ASSERT_TRUE(still_waits) << "Each barrier needs its own state: members, not static variables.";
}

// In each round a thread writes its own cell, and after the barrier reads the whole row. Nothing
// but the barrier orders these accesses, and fast threads run straight into the next round.
void write_and_read(int threads, int rounds) {
  if (forkjoin::an_earlier_test_failed()) {
    return;  // A barrier that is known to leak would only be blamed for this test's own cells.
  }
  forkjoin::Random random;
  const auto barrier = make_barrier(threads);
  forkjoin::input("threads", threads, "rounds", rounds, "calls", "write, arrive, read; no pauses");
  std::vector<std::vector<int>> expected;
  for (int round = 0; round < rounds; ++round) {
    expected.push_back(random.integers<int>(threads, 1, 999));
  }
  std::vector rows(rounds, std::vector<int>(threads));
  std::vector<int> incomplete_rows(threads);
  forkjoin::run_together(threads, [&](int rank) {
    for (int round = 0; round < rounds; ++round) {
      rows[round][rank] = expected[round][rank];
      barrier->arrive_and_wait();
      incomplete_rows[rank] += rows[round] == expected[round] ? 0 : 1;
    }
  });
  ASSERT_SAME(incomplete_rows, std::vector<int>(threads))
      << "These are the rounds, counted for each thread, that it left before all had arrived.";
}

TEST(Barrier, EveryRoundSeesWhatAllWrote) {
  for (const int threads : forkjoin::thread_counts) {
    ASSERT_NO_FATAL_FAILURE(write_and_read(threads, 60 / threads));
  }
}

void meet(int threads, int rounds) {
  const auto barrier = make_barrier(threads);
  forkjoin::input("threads", threads, "rounds", rounds, "calls", "write, arrive, read");
  std::vector<forkjoin::Counter> arrivals(rounds);
  std::vector rows(rounds, std::vector<int>(threads));
  const std::vector<int> full_row(threads, 1);
  forkjoin::run_together(threads, [&](int rank) {
    for (int round = 0; round < rounds; ++round) {
      rows[round][rank] = 1;
      arrivals[round].add(1);
      barrier->arrive_and_wait();
      ASSERT_SAME(arrivals[round].value(), threads)
          << "So many threads had arrived when a call returned. Nothing else may end a wait.";
      ASSERT_SAME(rows[round], full_row);
    }
  });
}

TEST(Interleavings, TwoThreadsMeetThreeTimes) {
  meet(2, 3);
}

TEST(Interleavings, ThreeThreadsMeetTwice) {
  meet(3, 2);
}

TEST(Large, ManyThreads) {
  forkjoin::unless_too_slow([] { write_and_read(forkjoin::many_threads, 2); });
}

}  // namespace
