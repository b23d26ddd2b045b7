#include <algorithm>
#include <forkjoin/test.hpp>
#include <forkjoin/threads.hpp>
#include <limits>
#include <list>
#include <mutex>
#include <numeric>
#include <shared_mutex>

#include "atomic_max.hpp"

namespace {

using Values = std::vector<std::int64_t>;

TEST(FetchMax, OneThread) {
  using Limits = std::numeric_limits<std::int64_t>;
  const Values values = {3, 8, 0, -1, -7, 5'000'000'000, Limits::min(), Limits::max()};
  for (const std::int64_t before : values) {
    for (const std::int64_t candidate : values) {
      std::atomic<std::int64_t> record = before;
      forkjoin::input("record", before, "candidate", candidate);
      ASSERT_SAME(fetch_max(record, candidate), before) << "Return what the record held before.";
      ASSERT_SAME(record.load(), std::max(before, candidate)) << "Leave the larger in the record.";
    }
  }
}

// Runs work(rank) on new threads that set off together. The race check makes each nap after its
// first few atomic loads, so there they all load before any of them stores.
void together(int threads, const std::function<void(int)>& work) {
  std::shared_mutex start;
  std::list<forkjoin::Background> team;
  const std::unique_lock closed(start);
  for (int rank = 0; rank < threads; ++rank) {
    team.emplace_back([&, rank] {
      start.lock_shared();
      start.unlock_shared();
      work(rank);
    });
  }
  team.back().blocks();
}

// By how much the call says that it raised the record.
std::int64_t gain(std::atomic<std::int64_t>& record, std::int64_t candidate) {
  return std::max<std::int64_t>(0, candidate - fetch_max(record, candidate));
}

std::int64_t sum(const Values& values) {
  return std::accumulate(values.begin(), values.end(), std::int64_t{0});
}

TEST(FetchMax, OneCandidateFromEachThread) {
  forkjoin::Random random;
  for (int round = 0; round < 16; ++round) {
    const int threads = 2 + (round % 4);
    const Values candidates = random.integers<std::int64_t>(threads, 1, 999);
    const std::int64_t largest = std::ranges::max(candidates);
    forkjoin::input("record", 0, "candidates, one for each thread", candidates);
    std::atomic<std::int64_t> record = 0;
    Values gains(threads);
    together(threads, [&](int rank) { gains[rank] = gain(record, candidates[rank]); });
    ASSERT_SAME(record.load(), largest)
        << "The largest got lost. What if the record changes after you have compared it?";
    ASSERT_SAME(sum(gains), largest)
        << "By the results, the calls raised the record by this much in all. Each must return the "
           "value that it really replaced.";
  }
}

TEST(FetchMax, ManyRisingCandidates) {
  constexpr int each = 5000;
  for (const int threads : forkjoin::thread_counts) {
    forkjoin::input("record", 0, "threads", threads, "candidates",
                    "1, 2, 3, ... dealt out in turn");
    std::atomic<std::int64_t> record = 0;
    Values gains(threads);
    together(threads, [&](int rank) {
      for (int i = 0; i < each; ++i) {
        gains[rank] += gain(record, (i * threads) + rank + 1);
      }
    });
    ASSERT_SAME(record.load(), each * threads) << "The largest candidate got lost.";
    ASSERT_SAME(sum(gains), each * threads)
        << "By the results, the calls raised the record by this much in all. Did it ever go down?";
  }
}

TEST(FetchMax, AnotherThreadResetsTheRecord) {
  constexpr int each = 2000;
  forkjoin::input("calls", "two threads call fetch_max(); a third calls record.exchange(0)");
  std::atomic<std::int64_t> record = 0;
  Values changes(3);
  together(3, [&](int rank) {
    for (int i = 1; i <= each; ++i) {
      changes[rank] += rank == 2 ? -record.exchange(0) : gain(record, i + rank);
    }
  });
  ASSERT_SAME(record.load(), sum(changes))
      << "The record should be all that was added to it, less all that was taken out.";
}

TEST(Large, ManyThreads) {
  forkjoin::unless_too_slow([] {
    forkjoin::input("record", 0, "threads", forkjoin::many_threads, "candidates", "rank + 1");
    std::atomic<std::int64_t> record = 0;
    Values gains(forkjoin::many_threads);
    forkjoin::run_together(forkjoin::many_threads,
                           [&](int rank) { gains[rank] = gain(record, rank + 1); });
    ASSERT_SAME(record.load(), forkjoin::many_threads) << "The largest candidate got lost.";
    ASSERT_SAME(sum(gains), forkjoin::many_threads)
        << "By the results, the calls raised the record by this much in all.";
  });
}

}  // namespace
