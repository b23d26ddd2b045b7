// The threads take one index at a time from a queue object that a mutex protects.

#include <mutex>
#include <numeric>
#include <optional>
#include <thread>
#include <vector>

#include "chunked_sum.hpp"

namespace {

class WorkQueue {
 public:
  explicit WorkQueue(std::int64_t size) : size_(size) {}

  std::optional<std::int64_t> pop() {
    std::unique_lock lock(mutex_);
    if (next_ == size_) {
      return std::nullopt;
    }
    return next_++;
  }

 private:
  std::mutex mutex_;
  std::int64_t next_ = 0;
  std::int64_t size_;
};

}  // namespace

std::int64_t sum_terms(const Term& term, std::int64_t n, int threads) {
  WorkQueue queue(n);
  std::vector<std::int64_t> results(threads);
  std::vector<std::thread> workers;
  for (std::int64_t& result : results) {
    workers.emplace_back([&queue, &term, &result] {
      std::int64_t sum = 0;
      while (const auto index = queue.pop()) {
        sum += term(*index);
      }
      result = sum;
    });
  }
  for (std::thread& worker : workers) {
    worker.join();
  }
  return std::reduce(results.begin(), results.end());
}
