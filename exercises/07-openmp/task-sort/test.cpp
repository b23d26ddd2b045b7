#include <omp.h>

#include <algorithm>
#include <climits>
#include <forkjoin/openmp.hpp>
#include <forkjoin/overflow.hpp>
#include <forkjoin/test.hpp>
#include <forkjoin/threads.hpp>

#include "task_sort.hpp"

namespace {

// The expected result comes first and the input is made from it, so no sort is involved.
std::vector<int> ascending(std::size_t n, std::int64_t largest_step) {
  forkjoin::Random random;
  std::vector<int> values(n);
  std::int64_t next = -largest_step * static_cast<std::int64_t>(n) / 4;
  for (int& value : values) {
    next += random.integer(0, largest_step);
    value = static_cast<int>(next);
  }
  return values;
}

std::vector<int> shuffled(std::vector<int> values) {
  forkjoin::Random random;
  for (std::size_t i = 1; i < values.size(); ++i) {
    std::swap(values[i], values[random.index(i + 1)]);
  }
  return values;
}

void check(std::vector<int> values, const std::vector<int>& expected, int threads) {
  omp_set_num_threads(threads);
  forkjoin::input("values", values, "threads", threads);
  task_sort(values);
  ASSERT_SAME(values, expected) << "Is every piece sorted, and finished before it is merged? Does "
                                   "a task work on the values themselves, and not on a copy?";
}

TEST(TaskSort, EverySmallLength) {
  for (const std::size_t n : forkjoin::sizes(0, 300)) {
    const auto expected = ascending(n, 9);
    for (const int threads : {1, 3}) {
      ASSERT_NO_FATAL_FAILURE(check(shuffled(expected), expected, threads));
    }
  }
}

TEST(TaskSort, TheSmallestAndLargestInts) {
  check({INT_MAX, 0, INT_MIN, INT_MAX, -1, INT_MIN}, {INT_MIN, INT_MIN, -1, 0, INT_MAX, INT_MAX},
        2);
}

TEST(TaskSort, OrderedReversedAndEqualValues) {
  const auto expected = ascending(2501, 3);
  ASSERT_NO_FATAL_FAILURE(check(expected, expected, 4));
  ASSERT_NO_FATAL_FAILURE(check({expected.rbegin(), expected.rend()}, expected, 4));
  const std::vector<int> equal(2501, 7);
  check(equal, equal, 4);
}

TEST(TaskSort, EveryTeamSize) {
  const auto expected = ascending(10'007, 1000);
  for (const int threads : forkjoin::thread_counts) {
    ASSERT_NO_FATAL_FAILURE(check(shuffled(expected), expected, threads));
  }
}

TEST(TaskSort, ManyValues) {
  const auto expected = ascending(100'003, 1000);
  check(shuffled(expected), expected, 3);
}

void check_on_team(std::size_t n, int threads) {
  const auto expected = ascending(n, 1000);
  check(shuffled(expected), expected, threads);
}

TEST(TaskSort, SmallerTeamsThanAskedFor) {
  forkjoin::on_smaller_teams(check_on_team);
}

TEST(Large, ManyThreads) {
  forkjoin::on_a_large_team(check_on_team);
}

TEST(Large, SizeTimesRankOverflowsAnInt) {
  forkjoin::at_overflowing_size("7, then zeros, then -7", [](std::size_t n, int threads) {
    omp_set_num_threads(threads);
    const forkjoin::Zeros<int> values(n);
    values.front() = 7;
    values.back() = -7;
    task_sort(values);
    ASSERT_SAME((std::vector{values.front(), values.back()}), (std::vector{-7, 7}))
        << "These are the first and the last value.";
  });
}

TEST(Parallelism, FourThreadsShareManyValues) {
  const auto unsorted = shuffled(ascending(100'003, 1000));
  omp_set_num_threads(4);
  forkjoin::input("values", unsorted, "threads", 4);
  forkjoin::expect_shared_work([&] {
    auto values = unsorted;
    task_sort(values);
  });
}

}  // namespace
