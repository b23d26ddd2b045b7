// expect: memory-error
// A mask of 64 bits has no bit for the sixty-fifth thread.
#include "barrier.hpp"

#include <bit>
#include <condition_variable>
#include <cstdint>
#include <mutex>

class MaskBarrier : public Barrier {
 public:
  explicit MaskBarrier(int threads) : threads_(threads) {}

  void arrive_and_wait() override {
    std::unique_lock lock(mutex_);
    const std::uint64_t my_generation = generation_;
    arrived_ |= std::uint64_t{1} << std::popcount(arrived_);
    if (std::popcount(arrived_) == threads_) {
      arrived_ = 0;
      ++generation_;
      released_.notify_all();
    }
    released_.wait(lock, [&] { return generation_ != my_generation; });
  }

 private:
  const int threads_;
  std::mutex mutex_;
  std::condition_variable released_;
  std::uint64_t arrived_ = 0;
  std::uint64_t generation_ = 0;
};

std::unique_ptr<Barrier> make_barrier(int threads) {
  return std::make_unique<MaskBarrier>(threads);
}
