// Tests for concurrent code that force the interleaving that matters.
#pragma once

#include <array>
#include <functional>
#include <initializer_list>
#include <memory>

namespace forkjoin {

// One thread, even and odd numbers, and more than a small input has elements.
inline constexpr std::array<int, 5> thread_counts = {1, 2, 3, 4, 7};

// More than an array of 64 slots or a mask of 64 bits has room for. Try it once, on a small input
// and through unless_too_slow(): so many threads can take seconds if they spin.
inline constexpr int many_threads = 70;

// Whether this is the run under ThreadSanitizer, or under the schedule explorer.
bool is_race_check();

// For the suite `Large`, which comes last. Runs `work` on a thread of its own, and waits for it
// unless it takes over 2 s, or the whole run has taken 5 s or 1 GB. It is then left running, and
// this test and all later ones pass. So `work` must own its data.
void unless_too_slow(const std::function<void()>& work);

// Runs work(rank) on new threads, none of which begins until all exist, and waits for them.
void run_together(int threads, const std::function<void(int rank)>& work);

// The same, with a function for each thread.
void run_together(std::initializer_list<std::function<void()>> threads);

// For the suite `Parallelism`. Fails unless the threads that run the student's code during `call`
// work at the same time, and are more than two. `call` runs several times. It should offer four
// threads, and loop 100,000 times or more.
void expect_shared_work(const std::function<void()>& call);

// Runs `work` on a thread of its own. The destructor waits for it.
class Background {
 public:
  explicit Background(std::function<void()> work);
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background();

  // Returns once the work has ended (false) or is waiting for something, asleep or spinning (true).
  bool blocks();
  void join();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// For a test's own records of what threads have done. Any thread may use it, and it orders none of
// them: neither the race detector nor the schedule explorer sees it.
class Counter {
 public:
  // Returns the new value.
  int add(int amount);
  int value() const;

 private:
  int value_ = 0;
};

// Returns once all other threads have done what they can, and are waiting.
void let_threads_settle();

// While one of these lives, every other wait on a condition variable returns without a
// notification, as the standard allows.
class SpuriousWakeups {
 public:
  SpuriousWakeups();
  SpuriousWakeups(const SpuriousWakeups&) = delete;
  SpuriousWakeups& operator=(const SpuriousWakeups&) = delete;
  ~SpuriousWakeups();
};

// While one of these lives, a thread that is about to sleep on a condition variable stops just
// short of it, with its mutex still held: the moment at which a wake-up can get lost.
class PauseBeforeSleep {
 public:
  PauseBeforeSleep();
  PauseBeforeSleep(const PauseBeforeSleep&) = delete;
  PauseBeforeSleep& operator=(const PauseBeforeSleep&) = delete;
  ~PauseBeforeSleep();
};

}  // namespace forkjoin
