// Faults that few schedules show. The argument names one. The line that a finding must quote ends
// with that name.
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cassert>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <future>
#include <latch>
#include <map>
#include <memory>
#include <mutex>
#include <semaphore>
#include <string>
#include <thread>
#include <vector>

namespace {

using namespace std::chrono_literals;

constexpr auto relaxed = std::memory_order_relaxed;

template <typename... Work>
void together(Work... work) {
  const std::array threads = {std::jthread(work)...};
}

void lost_update() {
  std::atomic<int> total = 0;
  const auto add = [&] { total = total + 1; };
  together(add, add);
  assert(total == 2);  // lost_update
}

void stale_value() {
  std::atomic<int> data = 0;
  std::atomic<bool> ready = false;
  together(
      [&] {
        data.store(1, relaxed);
        ready.store(true, relaxed);
      },
      [&] {
        while (!ready.load(relaxed)) {
        }
        assert(data.load(relaxed) == 1);  // stale_value
      });
}

void misplaced_fence() {
  int data = 0;
  std::atomic<bool> ready = false;
  together(
      [&] {
        std::atomic_thread_fence(std::memory_order_release);
        data = 1;  // misplaced_fence
        ready.store(true, relaxed);
      },
      [&] {
        while (!ready.load(std::memory_order_acquire)) {
        }
        std::printf("%d", data);
      });
}

void weak_peterson() {
  std::array<std::atomic<bool>, 2> wants{};
  std::atomic<int> turn = 0;
  int total = 0;
  const auto add = [&](int self) {
    wants.at(self).store(true, std::memory_order_release);
    turn.store(1 - self, std::memory_order_release);
    while (wants.at(1 - self).load(std::memory_order_acquire) && turn != self) {
    }
    ++total;  // weak_peterson
    wants.at(self) = false;
  };
  together([&] { add(0); }, [&] { add(1); });
}

void weak_exchange() {
  std::atomic<int> owner = 0;
  int expected = 0;
  const bool is_owner = owner.compare_exchange_weak(expected, 1);
  assert(is_owner);  // weak_exchange
}

void opposite_orders() {
  std::mutex left;
  std::mutex right;
  const auto lock = [](std::mutex& first, std::mutex& second) {
    const std::scoped_lock one(first);
    const std::scoped_lock two(second);  // opposite_orders
  };
  together([&] { lock(left, right); }, [&] { lock(right, left); });
}

void spurious_wake_up() {
  std::mutex mutex;
  std::condition_variable changed;
  bool ready = false;
  const std::jthread other([&] {
    const std::scoped_lock lock(mutex);
    ready = true;
    changed.notify_one();
  });
  std::unique_lock lock(mutex);
  if (!ready) {
    changed.wait(lock);  // NOLINT(bugprone-spuriously-wake-up-functions)
  }
  assert(ready);  // spurious_wake_up
}

void lost_wake_up() {
  std::mutex mutex;
  std::condition_variable changed;
  std::atomic<bool> ready = false;
  const std::jthread other([&] {
    ready = true;
    changed.notify_one();
  });
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return ready.load(); });  // lost_wake_up
}

void missing_notification() {
  std::atomic<int> ready = 0;
  const std::jthread other([&] { ready = 1; });
  ready.wait(0);  // missing_notification
}

void time_out() {
  std::binary_semaphore done(0);
  const std::jthread other([&] { done.release(); });
  const bool is_done = done.try_acquire_for(1h);
  assert(is_done);  // time_out
}

void impatient_future() {
  const std::future<void> done = std::async(std::launch::async, [] {});
  const std::future_status status = done.wait_for(1h);
  assert(status == std::future_status::ready);  // impatient_future
}

void sleep_as_a_join() {
  std::atomic<bool> done = false;
  const std::jthread other([&] { done = true; });
  std::this_thread::sleep_for(1h);
  assert(done);  // sleep_as_a_join
}

void counted_tries() {
  std::atomic<bool> done = false;
  const std::jthread other([&] { done = true; });
  for (int tries = 0; tries < 5000 && !done; ++tries) {
    std::this_thread::sleep_for(1ms);
  }
  assert(done);  // counted_tries
}

void sleep_after_spinning() {
  std::mutex mutex;
  std::condition_variable changed;
  std::atomic<bool> ready = false;
  const std::jthread other([&] {
    ready = true;
    changed.notify_one();
  });
  for (int tries = 0; tries < 10'000; ++tries) {
    if (ready) {
      return;
    }
  }
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return ready.load(); });  // sleep_after_spinning
}

void early_count_down() {
  std::latch done(1);
  int result = 0;
  const std::jthread other([&] {
    done.count_down();
    result = 1;  // early_count_down
  });
  done.wait();
  std::printf("%d", result);
}

void notify_after_destruction() {
  std::mutex mutex;
  bool done = false;
  auto changed = std::make_unique<std::condition_variable>();
  const std::jthread other([&, condition = changed.get()] {
    std::unique_lock lock(mutex);
    done = true;
    lock.unlock();
    condition->notify_one();  // notify_after_destruction
  });
  std::unique_lock lock(mutex);
  changed->wait(lock, [&] { return done; });
  changed.reset();
}

void missed_value() {
  std::atomic<int> phase = 0;
  const std::jthread other([&] {
    phase = 1;
    std::this_thread::yield();
    phase = 2;
  });
  while (phase != 1) {  // missed_value
  }
}

[[gnu::noinline]] std::jthread lend_variable() {
  int number = 1;
  return std::jthread([&] { std::printf("%d", number); });  // dead_variable
}

void dead_variable() {
  lend_variable();
}

void lock_in_a_pointer() {
  const auto total = std::make_unique<int>(0);
  std::atomic word = reinterpret_cast<std::uintptr_t>(total.get());
  const auto add = [&] {
    while ((word.fetch_or(1, std::memory_order_acquire) & 1) != 0) {
    }
    ++*total;  // lock_in_a_pointer
    word.fetch_sub(1, relaxed);
  };
  together(add, add);
}

void shared_expected_value() {
  std::atomic<int> owner = 2;
  int expected = 0;
  const auto claim = [&] {
    owner.compare_exchange_strong(expected, 1);  // shared_expected_value
  };
  together(claim, claim);
}

void unrelated_exceptions() {
  const auto throw_and_catch = [] {
    try {
      throw std::exception();
    } catch (const std::exception& error) {
      std::puts(error.what());
    }
  };
  int data = 0;
  std::atomic<bool> ready = false;
  const std::jthread other([&] {
    data = 1;  // unrelated_exceptions
    throw_and_catch();
    ready.store(true, relaxed);
  });
  while (!ready.load(relaxed)) {
  }
  throw_and_catch();
  std::printf("%d", data);
}

void shared_text() {
  std::array<char, 16> text{};
  const auto write = [&] {
    std::snprintf(text.data(), text.size(), "%d", getpid());  // shared_text
  };
  together(write, write);
}

void late_initialisation() {
  static pthread_mutex_t mutex;
  const std::jthread other([] { pthread_mutex_lock(&mutex); });
  pthread_mutex_init(&mutex, nullptr);  // late_initialisation
}

void destroyed_mutex() {
  mtx_t mutex;
  mtx_init(&mutex, mtx_plain);
  mtx_destroy(&mutex);
  mtx_lock(&mutex);  // destroyed_mutex
}

void two_mutexes() {
  std::condition_variable changed;
  const auto wait = [&] {
    std::mutex own;
    std::unique_lock lock(own);
    changed.wait_for(lock, 1s, [] { return false; });  // two_mutexes
  };
  together(wait, wait);
}

void uncaught_exception() {
  together([] { throw std::exception(); });  // uncaught_exception
}

void aborted() {
  std::abort();  // aborted
}

void full_array() {
  std::vector<long> items(1);
  std::atomic<int> count = 0;
  const auto add = [&, first = items.data()] {
    if (count < 1) {
      first[count++] = 1;  // full_array
    }
  };
  together(add, add);
}

void join_under_the_lock() {
  std::mutex mutex;
  std::thread other([&] { const std::scoped_lock lock(mutex); });
  const std::scoped_lock lock(mutex);
  other.join();  // join_under_the_lock
}

void futex_without_wake() {
  std::atomic<int> locked = 0;
  const auto lock = [&] {
    for (int expected = 0; !locked.compare_exchange_strong(expected, 1); expected = 0) {
      syscall(SYS_futex, &locked, FUTEX_WAIT_PRIVATE, 1, nullptr);  // futex_without_wake
    }
    locked = 0;
  };
  together(lock, lock);
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> all = {
      {"lost_update", lost_update},
      {"stale_value", stale_value},
      {"misplaced_fence", misplaced_fence},
      {"weak_peterson", weak_peterson},
      {"weak_exchange", weak_exchange},
      {"opposite_orders", opposite_orders},
      {"spurious_wake_up", spurious_wake_up},
      {"lost_wake_up", lost_wake_up},
      {"missing_notification", missing_notification},
      {"time_out", time_out},
      {"impatient_future", impatient_future},
      {"sleep_as_a_join", sleep_as_a_join},
      {"counted_tries", counted_tries},
      {"sleep_after_spinning", sleep_after_spinning},
      {"early_count_down", early_count_down},
      {"notify_after_destruction", notify_after_destruction},
      {"missed_value", missed_value},
      {"dead_variable", dead_variable},
      {"lock_in_a_pointer", lock_in_a_pointer},
      {"shared_expected_value", shared_expected_value},
      {"unrelated_exceptions", unrelated_exceptions},
      {"shared_text", shared_text},
      {"late_initialisation", late_initialisation},
      {"destroyed_mutex", destroyed_mutex},
      {"two_mutexes", two_mutexes},
      {"uncaught_exception", uncaught_exception},
      {"aborted", aborted},
      {"full_array", full_array},
      {"join_under_the_lock", join_under_the_lock},
      {"futex_without_wake", futex_without_wake}};
  if (argc == 2) {
    all.at(argv[1])();
  }
}
