// The standard litmus tests of a memory model. The argument names one, with the memory orders to
// use, and the program prints the values that its loads read. tests/end_to_end/explorer_test.cpp
// says which outcomes C++ forbids.
#include <array>
#include <atomic>
#include <cstdio>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace {

std::atomic<int> x;
std::atomic<int> y;
std::array<int, 4> results;

std::memory_order load_order = std::memory_order_relaxed;
std::memory_order store_order = std::memory_order_relaxed;
std::memory_order fence_order = std::memory_order_relaxed;

void write(std::atomic<int>& variable, int value) {
  variable.store(value, store_order);
}

void read(std::atomic<int>& variable, int result) {
  results.at(result) = variable.load(load_order);
}

void fence() {
  std::atomic_thread_fence(fence_order);
}

using Access = std::function<void()>;

Access writes(std::atomic<int>& variable, int value) {
  return [&variable, value] { write(variable, value); };
}

Access reads(std::atomic<int>& variable, int result) {
  return [&variable, result] { read(variable, result); };
}

Access adds(std::atomic<int>& variable, int result) {
  return [&variable, result] {
    results.at(result) = variable.fetch_add(1, std::memory_order_relaxed);
  };
}

struct Litmus {
  std::vector<std::vector<Access>> threads;
  int results = 2;
  std::vector<Access> afterwards{};
};

std::map<std::string, Litmus> all_tests() {
  return {
      {"SB", {{{writes(x, 1), reads(y, 0)}, {writes(y, 1), reads(x, 1)}}}},
      {"MP", {{{writes(x, 1), writes(y, 1)}, {reads(y, 0), reads(x, 1)}}}},
      {"LB", {{{reads(x, 0), writes(y, 1)}, {reads(y, 1), writes(x, 1)}}}},
      {"2+2W",
       {{{writes(x, 1), writes(y, 2)}, {writes(y, 1), writes(x, 2)}},
        2,
        {reads(x, 0), reads(y, 1)}}},
      {"R", {{{writes(x, 1), writes(y, 1)}, {writes(y, 2), reads(x, 0)}}, 2, {reads(y, 1)}}},
      {"S", {{{writes(x, 2), writes(y, 1)}, {reads(y, 0), writes(x, 1)}}, 2, {reads(x, 1)}}},
      {"WRC", {{{writes(x, 1)}, {reads(x, 0), writes(y, 1)}, {reads(y, 1), reads(x, 2)}}, 3}},
      {"RWC", {{{writes(x, 1)}, {reads(x, 0), reads(y, 1)}, {writes(y, 1), reads(x, 2)}}, 3}},
      {"IRIW",
       {{{writes(x, 1)}, {writes(y, 1)}, {reads(x, 0), reads(y, 1)}, {reads(y, 2), reads(x, 3)}},
        4}},
      {"CoRR", {{{writes(x, 1)}, {reads(x, 0), reads(x, 1)}}}},
      {"CoWR", {{{writes(x, 1), reads(x, 0)}, {writes(x, 2)}}, 2, {reads(x, 1)}}},
      {"CoRW", {{{reads(x, 0), writes(x, 1)}, {writes(x, 2)}}, 2, {reads(x, 1)}}},
      {"CoWW", {{{writes(x, 1), writes(x, 2)}, {reads(x, 0), reads(x, 1)}}}},
      {"RMW", {{{adds(x, 0)}, {adds(x, 1)}}}},
      // A read-modify-write continues a release sequence.
      {"RSeq", {{{writes(x, 1), writes(y, 1)}, {adds(y, 0)}, {reads(y, 1), reads(x, 2)}}, 3}},
  };
}

void set_orders(const std::string& orders) {
  if (orders == "release-acquire") {
    load_order = std::memory_order_acquire;
    store_order = std::memory_order_release;
  } else if (orders == "seq_cst") {
    load_order = store_order = std::memory_order_seq_cst;
  } else if (orders == "acq_rel-fences") {
    fence_order = std::memory_order_acq_rel;
  } else if (orders == "seq_cst-fences") {
    fence_order = std::memory_order_seq_cst;
  }
}

void make_accesses(const std::vector<Access>& accesses) {
  for (const Access& access : accesses) {
    if (&access != accesses.data()) {
      fence();
    }
    access();
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    return 2;
  }
  const Litmus test = all_tests().at(argv[1]);
  set_orders(argv[2]);
  std::vector<std::thread> threads;
  for (const std::vector<Access>& accesses : test.threads) {
    threads.emplace_back(make_accesses, std::cref(accesses));
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
  make_accesses(test.afterwards);
  for (int i = 0; i < test.results; ++i) {
    std::printf("%d", results.at(i));
  }
}
