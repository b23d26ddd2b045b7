// Vector clocks: how much of each thread's past another thread, or a store, is ordered after.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace forkjoin::explorer {

// A point in one thread's run. Its time grows whenever the thread releases.
struct Epoch {
  int thread = 0;
  std::uint32_t time = 0;
};

class View {
 public:
  // Whether `epoch` happens before.
  bool follows(Epoch epoch) const { return entry(epoch.thread).ordered >= epoch.time; }

  // Whether the atomic operations at `epoch` hide older values from loads. That is so if they
  // happen before, and also through two sequentially consistent fences, which prevent no data race.
  bool sees(Epoch epoch) const { return entry(epoch.thread).seen >= epoch.time; }

  std::uint32_t time_of(int thread) const { return entry(thread).ordered; }

  void advance(int thread) {
    grow_to(thread + 1);
    entries_[thread].seen = ++entries_[thread].ordered;
  }

  void join(const View& other) {
    join_seen(other);
    for (std::size_t i = 0; i < other.entries_.size(); ++i) {
      entries_[i].ordered = std::max(entries_[i].ordered, other.entries_[i].ordered);
    }
  }

  void join_seen(const View& other) {
    grow_to(other.entries_.size());
    for (std::size_t i = 0; i < other.entries_.size(); ++i) {
      entries_[i].seen = std::max(entries_[i].seen, other.entries_[i].seen);
    }
    last_fence = std::max(last_fence, other.last_fence);
  }

  // The step of the latest sequentially consistent fence that happens before.
  std::int64_t last_fence = 0;

 private:
  struct Entry {
    std::uint32_t ordered = 0;
    std::uint32_t seen = 0;
  };

  Entry entry(std::size_t thread) const {
    return thread < entries_.size() ? entries_[thread] : Entry();
  }

  void grow_to(std::size_t threads) {
    if (entries_.size() < threads) {
      entries_.resize((threads + 3) / 4 * 4);
    }
  }

  std::vector<Entry> entries_;
};

}  // namespace forkjoin::explorer
