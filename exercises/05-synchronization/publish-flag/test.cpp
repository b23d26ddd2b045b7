#include <atomic>
#include <forkjoin/test.hpp>
#include <forkjoin/threads.hpp>
#include <latch>
#include <list>
#include <numeric>
#include <thread>

#include "publish_flag.hpp"

namespace {

using forkjoin::Background;

TEST(Noticeboard, TheFirstResultStays) {
  for (const Result& result : {Result{4, 2}, Result{}}) {
    const auto board = make_noticeboard();
    forkjoin::input("result", result, "calls", "peek(), publish() twice, peek()");
    ASSERT_TRUE(board->peek() == nullptr) << "A new board has nothing on it.";
    int computations = 0;
    const auto compute = [&] { return ++computations == 1 ? result : Result{-1}; };
    ASSERT_SAME(board->publish(compute), true) << "The first call publishes.";
    ASSERT_SAME(board->publish(compute), false) << "The second does not.";
    ASSERT_SAME(computations, 1) << "Only the first call computes.";
    ASSERT_TRUE(board->peek() != nullptr) << "The result has been published.";
    ASSERT_SAME(*board->peek(), result);
  }
}

// The readers start first and are joined last, so only the board can order their reads.
TEST(Noticeboard, ReadersSeeTheWholeResult) {
  forkjoin::Random random;
  for (const std::size_t n : {1, 7, 10'001}) {
    const auto board = make_noticeboard();
    const Result result = random.integers<int>(n, 1, 999);
    forkjoin::input("result", result, "calls", "three threads peek() until another has published");
    std::vector<Result> copies(3);
    std::list<Background> readers;
    for (Result& copy : copies) {
      readers.emplace_back([&] {
        const Result* seen = nullptr;
        while ((seen = board->peek()) == nullptr) {
          std::this_thread::yield();
        }
        copy = *seen;
      });
    }
    board->publish([&] { return Result(result); });
    readers.clear();
    for (const Result& copy : copies) {
      ASSERT_SAME(copy, result) << "Raise the flag only after the result is in place.";
    }
  }
}

TEST(Noticeboard, WhileTheFirstCallComputes) {
  const auto board = make_noticeboard();
  forkjoin::input("calls", "peek() and publish() while another thread is inside compute()");
  std::latch computing(1);
  std::latch may_finish(1);
  Background first([&] {
    board->publish([&] {
      computing.count_down();
      may_finish.wait();
      return Result{1};
    });
  });
  computing.wait();
  const bool seen_early = board->peek() != nullptr;
  const bool second_won = board->publish([] { return Result{2}; });
  const bool seen_after_second = board->peek() != nullptr;
  may_finish.count_down();
  first.join();
  ASSERT_FALSE(second_won) << "Claim the board before you compute.";
  ASSERT_FALSE(seen_early || seen_after_second) << "peek() showed a result that was not ready.";
}

TEST(Noticeboard, ExactlyOnePublisherWins) {
  constexpr int team = 2;
  constexpr std::size_t count = 2000;
  forkjoin::input("boards", count, "calls", "two threads publish() on each board at once");
  std::vector<std::unique_ptr<Noticeboard>> boards;
  for (std::size_t i = 0; i < count; ++i) {
    boards.push_back(make_noticeboard());
  }
  std::vector<int> wins(team);
  std::vector<std::atomic<std::size_t>> reached(team);
  std::latch start(team);
  std::list<Background> threads;
  for (int rank = 0; rank < team; ++rank) {
    threads.emplace_back([&, rank] {
      start.arrive_and_wait();
      for (std::size_t i = 0; i < count; ++i) {
        // Keeps the two in step while both have a core. Relaxed, so that it hides no race.
        reached[rank].store(i, std::memory_order_relaxed);
        for (int looks = 0; looks < 200 && reached[1 - rank].load(std::memory_order_relaxed) < i;
             ++looks) {
        }
        wins[rank] += boards[i]->publish([&] { return Result{rank}; }) ? 1 : 0;
      }
    });
  }
  threads.clear();
  ASSERT_SAME(std::reduce(wins.begin(), wins.end()), int{count})
      << "Each board has one winner. Test and set the claim in a single atomic step.";
}

TEST(Large, ManyThreads) {
  forkjoin::unless_too_slow([] {
    const auto board = make_noticeboard();
    forkjoin::input("threads", forkjoin::many_threads, "calls",
                    "each calls publish() with its rank");
    std::vector<int> wins(forkjoin::many_threads);
    forkjoin::run_together(forkjoin::many_threads, [&](int rank) {
      wins[rank] = board->publish([&] { return Result{rank}; }) ? 1 : 0;
    });
    ASSERT_SAME(std::reduce(wins.begin(), wins.end()), 1) << "Exactly one call returns true.";
  });
}

}  // namespace
