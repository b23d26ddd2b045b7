// Shares independent pieces of work among threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <mutex>
#include <vector>

namespace forkjoin {

// Calls `work` for each index below `count`, on up to `workers` threads. `on_done` is told how many
// have ended, by one thread at a time. After an exception no more are started, and it is rethrown.
inline void for_each_in_parallel(std::size_t count, std::size_t workers,
                                 const std::function<void(std::size_t index)>& work,
                                 const std::function<void(std::size_t done)>& on_done) {
  std::atomic<std::size_t> next = 0;
  std::mutex reporting;
  std::size_t done = 0;
  const auto take_work = [&] {
    try {
      for (std::size_t i = next++; i < count; i = next++) {
        work(i);
        const std::scoped_lock lock(reporting);
        on_done(++done);
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> threads;
  while (threads.size() < std::min(workers, count)) {
    threads.push_back(std::async(std::launch::async, take_work));
  }
  for (std::future<void>& thread : threads) {
    thread.get();
  }
}

}  // namespace forkjoin
