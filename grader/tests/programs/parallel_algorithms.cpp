// An answer to the fixture exercise `errand`. It calls a standard parallel algorithm for each
// function of the back end. With the seed 0 it is right, and with the seed 1 it has a race.
#include <algorithm>
#include <cstdlib>
#include <execution>
#include <numeric>
#include <thread>
#include <vector>

#include "errand.hpp"

namespace {

using Values = std::vector<int>;
using std::execution::par;

bool uses_several_threads(bool flawed) {
  std::vector<std::thread::id> threads(2);
  int calls = 0;
  std::for_each(par, threads.begin(), threads.end(), [&](std::thread::id& thread) {
    const Values nested(3, 1);
    if (std::reduce(par, nested.begin(), nested.end()) == 3) {
      thread = std::this_thread::get_id();
    }
    if (flawed) {
      ++calls;
    }
  });
  return threads[0] != threads[1];
}

// An int does not convert to it.
struct Total {
  long value;
};

struct Add {
  static long of(int number) { return number; }
  static long of(Total total) { return total.value; }
  Total operator()(auto a, auto b) const { return {of(a) + of(b)}; }
};

bool reduces(const Values& in) {
  const long sum = std::accumulate(in.begin(), in.end(), 7L);
  return std::reduce(par, in.begin(), in.end(), 7L) == sum &&
         std::reduce(par, in.begin(), in.end(), Total{7}, Add()).value == sum &&
         std::min_element(par, in.begin(), in.end()) == std::ranges::min_element(in) &&
         std::find(par, in.begin(), in.end(), 50) == std::ranges::find(in, 50);
}

bool scans(const Values& in) {
  Values found(in.size()), expected(in.size());
  const auto is_odd = [](int value) { return value % 2 != 0; };
  const auto first_odd = [&](int a, int b) { return is_odd(a) ? a : b; };  // Not commutative.
  std::exclusive_scan(par, in.begin(), in.end(), found.begin(), 2, first_odd);
  std::exclusive_scan(in.begin(), in.end(), expected.begin(), 2, first_odd);
  const bool is_right = found == expected;
  found.erase(std::copy_if(par, in.begin(), in.end(), found.begin(), is_odd), found.end());
  expected.erase(std::copy_if(in.begin(), in.end(), expected.begin(), is_odd), expected.end());
  return is_right && found == expected;
}

bool sorts(const Values& in) {
  const auto by_tens = [](int a, int b) { return a / 10 < b / 10; };
  Values expected = in, sorted = in, merged(in.size()), smallest = in;
  std::stable_sort(expected.begin(), expected.end(), by_tens);
  const auto cut = static_cast<long>(in.size() / 3);
  const auto middle = sorted.begin() + cut;
  std::stable_sort(par, sorted.begin(), middle, by_tens);
  std::stable_sort(par, middle, sorted.end(), by_tens);
  std::merge(par, sorted.begin(), middle, middle, sorted.end(), merged.begin(), by_tens);
  std::partial_sort(par, smallest.begin(), smallest.begin() + cut, smallest.end(), by_tens);
  return merged == expected &&
         std::equal(smallest.begin(), smallest.begin() + cut, expected.begin(),
                    [](int a, int b) { return a / 10 == b / 10; });
}

}  // namespace

int errand(int x) {
  bool is_right = uses_several_threads(std::atoi(std::getenv("FORKJOIN_SEED")) == 1);
  for (const int size : {x - 1, 16 + x, 1000 + x}) {
    Values in(size);
    std::ranges::generate(in, [next = 0]() mutable { return next = (next * 37 + 14) % 101; });
    is_right = is_right && reduces(in) && scans(in) && sorts(in);
  }
  return is_right ? 2 * x : 0;
}
