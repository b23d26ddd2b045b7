// expect: wrong-answer
// Gives up after a second and goes through the barrier although a team member has not arrived.
#include "barrier.hpp"

#include <condition_variable>
#include <cstdint>
#include <mutex>

class CountingBarrier : public Barrier {
 public:
  explicit CountingBarrier(int threads) : threads_(threads) {}

  void arrive_and_wait() override {
    std::unique_lock lock(mutex_);
    const std::uint64_t my_generation = generation_;
    ++arrived_;
    if (arrived_ == threads_) {
      arrived_ = 0;
      ++generation_;
      round_ended_.notify_all();
    } else {
      round_ended_.wait_for(lock, std::chrono::seconds(1),
                            [&] { return generation_ != my_generation; });
    }
  }

 private:
  const int threads_;
  std::mutex mutex_;  // Guards the two members below.
  int arrived_ = 0;
  std::uint64_t generation_ = 0;  // How many rounds have ended.
  std::condition_variable round_ended_;
};

std::unique_ptr<Barrier> make_barrier(int threads) {
  return std::make_unique<CountingBarrier>(threads);
}
