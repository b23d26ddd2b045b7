// Right uses of all that the schedule explorer follows. The argument names one.
#include <pthread.h>
#include <semaphore.h>

#include <array>
#include <atomic>
#include <barrier>
#include <cassert>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <future>
#include <latch>
#include <map>
#include <memory>
#include <mutex>
#include <semaphore>
#include <shared_mutex>
#include <stdexcept>
#include <string>
#include <thread>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace {

using namespace std::chrono_literals;

constexpr auto relaxed = std::memory_order_relaxed;

template <typename... Work>
void together(Work... work) {
  const std::array threads = {std::jthread(work)...};
}

void fences() {
  int data = 0;
  std::atomic<bool> ready = false;
  together(
      [&] {
        data = 1;
        std::atomic_thread_fence(std::memory_order_release);
        ready.store(true, relaxed);
      },
      [&] {
        while (!ready.load(relaxed)) {
        }
        std::atomic_thread_fence(std::memory_order_acquire);
        assert(data == 1);
      });
}

void peterson() {
  std::array<std::atomic<bool>, 2> wants{};
  std::atomic<int> turn = 0;
  int total = 0;
  const auto add = [&](int self) {
    wants.at(self) = true;
    turn = 1 - self;
    while (wants.at(1 - self) && turn != self) {
    }
    ++total;
    wants.at(self) = false;
  };
  together([&] { add(0); }, [&] { add(1); });
  assert(total == 2);
}

void spin_lock() {
  std::atomic<bool> locked = false;
  int total = 0;
  const auto add = [&] {
    for (bool expected = false;
         !locked.compare_exchange_weak(expected, true, std::memory_order_acquire);) {
      expected = false;
    }
    ++total;
    locked.store(false, std::memory_order_release);
  };
  together(add, add, add);
  assert(total == 3);
}

void opposite_orders_under_a_third_lock() {
  std::mutex outer;
  std::mutex left;
  std::mutex right;
  const auto lock = [&](std::mutex& first, std::mutex& second) {
    const std::scoped_lock gate(outer);
    const std::scoped_lock one(first);
    const std::scoped_lock two(second);
  };
  together([&] { lock(left, right); }, [&] { lock(right, left); });
}

void scoped_lock() {
  std::mutex left;
  std::mutex right;
  int total = 0;
  const auto add = [&](std::mutex& first, std::mutex& second) {
    const std::scoped_lock both(first, second);
    ++total;
  };
  together([&] { add(left, right); }, [&] { add(right, left); });
  assert(total == 2);
}

// The two could back off in step for ever, but no real scheduler is that exact.
void back_off() {
  std::mutex left;
  std::mutex right;
  const auto lock = [](std::mutex& first, std::mutex& second) {
    while (true) {
      const std::scoped_lock one(first);
      if (const std::unique_lock two(second, std::try_to_lock); two) {
        return;
      }
    }
  };
  together([&] { lock(left, right); }, [&] { lock(right, left); }, [&] { lock(right, left); });
}

void other_mutexes() {
  std::shared_timed_mutex table;
  std::recursive_mutex recursive;
  int entries = 0;
  int visits = 0;
  const auto read = [&] {
    const std::shared_lock reading(table);
    const std::scoped_lock once(recursive);
    const std::scoped_lock twice(recursive);
    visits += 1 + entries;
  };
  together(read, read, [&] {
    while (!table.try_lock_for(1ms)) {
    }
    ++entries;
    table.unlock();
  });
  assert(visits >= 2);
}

void queue() {
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::string> items;
  const auto take = [&] {
    std::unique_lock lock(mutex);
    while (!changed.wait_for(lock, 1h, [&] { return !items.empty(); })) {
    }
    items.pop_front();
  };
  const auto give = [&] {
    const std::scoped_lock lock(mutex);
    items.emplace_back(40, '!');
    changed.notify_one();
  };
  together(take, take, give, give);
}

void stop_token() {
  std::mutex mutex;
  std::condition_variable_any changed;
  const std::jthread waiter([&](const std::stop_token& stop) {
    std::unique_lock lock(mutex);
    assert(!changed.wait(lock, stop, [] { return false; }));
  });
}

void semaphores() {
  std::binary_semaphore ping(0);
  std::counting_semaphore<2> pong(0);
  int ball = 0;
  together(
      [&] {
        ball = 1;
        ping.release();
        while (!pong.try_acquire_for(1s)) {
        }
        assert(ball == 2);
      },
      [&] {
        ping.acquire();
        ++ball;
        pong.release();
      });
}

void latch_and_barrier() {
  int phases = 0;
  std::latch start(2);
  std::barrier meeting(2, [&]() noexcept { ++phases; });
  const auto meet = [&] {
    start.arrive_and_wait();
    for (int phase = 1; phase <= 2; ++phase) {
      meeting.arrive_and_wait();
      assert(phases == phase);
    }
  };
  together(meet, meet);
}

void atomic_wait() {
  std::atomic<long> turn = 0;
  std::atomic_flag done;
  together(
      [&] {
        turn.wait(0);
        done.test_and_set();
        done.notify_one();
      },
      [&] {
        turn = 1;
        turn.notify_all();
        done.wait(false);
      });
}

void futures() {
  std::promise<std::string> promise;
  const std::shared_future<std::string> text = promise.get_future().share();
  std::future<int> failing =
      std::async(std::launch::async, [text]() -> int { throw std::runtime_error(text.get()); });
  promise.set_value(std::string(40, '!'));
  try {
    failing.get();
    assert(false);
  } catch (const std::runtime_error& error) {
    assert(error.what() == text.get());
  }
}

void initialisation() {
  std::once_flag flag;
  int value = 0;
  const auto use = [&] {
    std::call_once(flag, [&] { ++value; });
    static const std::string shared(40, '!');
    thread_local std::string own = shared;
    own += '?';
    assert(value == 1 && own.size() == 41);
  };
  together(use, use, use);
}

void shared_pointers() {
  auto text = std::make_shared<std::string>(40, '!');
  const std::weak_ptr<std::string> weak = text;
  const std::jthread owner([own = std::move(text)] { assert(own->size() == 40); });
  if (const auto found = weak.lock()) {
    assert(found->size() == 40);
  }
}

void atomic_shared_pointer() {
#ifdef __cpp_lib_atomic_shared_ptr
  std::atomic<std::shared_ptr<int>> latest(std::make_shared<int>(1));
  together([&] { latest = std::make_shared<int>(2); }, [&] { assert(*latest.load() > 0); });
  std::atomic<std::shared_ptr<int>> empty;
  together([&] { latest = empty.load(); }, [&] { empty = std::make_shared<int>(3); });
#endif
}

void wide_atomics() {
  struct Triple {
    long a, b, c;
  };
  std::atomic<Triple> triple(Triple{});
  std::atomic<double> total = 0;
  together(
      [&] {
        triple = {.a = 1, .b = 1, .c = 1};
        total += 1;
      },
      [&] {
        const Triple seen = triple;
        assert(seen.a == seen.c);
        total += 1;
      });
  assert(total == 2);
}

void long_sleep() {
  const auto start = std::chrono::steady_clock::now();
  std::this_thread::sleep_for(24h);
  assert(std::chrono::steady_clock::now() - start >= 24h);
}

void posix() {
  static sem_t started;
  static pthread_barrier_t meeting;
  static int value = 0;
  sem_init(&started, 0, 0);
  pthread_barrier_init(&meeting, nullptr, 2);
  pthread_t thread{};
  const auto work = [](void* /*unused*/) -> void* {
    value = 1;
    sem_post(&started);
    pthread_barrier_wait(&meeting);
    assert(value == 2);
    while (true) {
      std::this_thread::sleep_for(1s);
    }
  };
  pthread_create(&thread, nullptr, work, nullptr);
  sem_wait(&started);
  ++value;
  pthread_barrier_wait(&meeting);
  pthread_cancel(thread);
  pthread_join(thread, nullptr);
}

// The worker never waits, and yet the sleep must end.
void work_until_stopped() {
  long iterations = 0;
  const std::jthread worker([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      ++iterations;
    }
  });
  std::this_thread::sleep_for(1s);
}

void fence_of_the_processor() {
  const auto fence = [] {
#ifdef __SSE2__
    _mm_mfence();
#else
    std::atomic_thread_fence(std::memory_order_seq_cst);
#endif
  };
  std::atomic<bool> is_ready = false;
  int data = 0;
  together(
      [&] {
        data = 1;
        fence();
        is_ready.store(true, std::memory_order_relaxed);
      },
      [&] {
        if (is_ready.load(std::memory_order_relaxed)) {
          fence();
          assert(data == 1);
        }
      });
}

void stream_lock() {
  std::atomic<int> steps = 0;
  int lines = 0;
  const auto print = [&] {
    flockfile(stdout);
    ++steps;
    std::printf("%d\n", ++lines);
    funlockfile(stdout);
  };
  together(print, print);
}

// The thread outlives the variables, but has finished with them.
[[gnu::noinline]] std::jthread lend_variables() {
  std::latch done(1);
  int result = 0;
  std::jthread other([&] {
    result = 1;
    done.count_down();
  });
  done.wait();
  assert(result == 1);
  return other;
}

void borrowed_variables() {
  lend_variables();
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> all = {
      {"fences", fences},
      {"peterson", peterson},
      {"spin_lock", spin_lock},
      {"opposite_orders_under_a_third_lock", opposite_orders_under_a_third_lock},
      {"scoped_lock", scoped_lock},
      {"back_off", back_off},
      {"other_mutexes", other_mutexes},
      {"queue", queue},
      {"stop_token", stop_token},
      {"semaphores", semaphores},
      {"latch_and_barrier", latch_and_barrier},
      {"atomic_wait", atomic_wait},
      {"futures", futures},
      {"initialisation", initialisation},
      {"shared_pointers", shared_pointers},
      {"atomic_shared_pointer", atomic_shared_pointer},
      {"wide_atomics", wide_atomics},
      {"long_sleep", long_sleep},
      {"posix", posix},
      {"work_until_stopped", work_until_stopped},
      {"fence_of_the_processor", fence_of_the_processor},
      {"stream_lock", stream_lock},
      {"borrowed_variables", borrowed_variables}};
  if (argc == 2) {
    all.at(argv[1])();
    return 0;
  }
  for (const auto& entry : all) {
    std::puts(entry.first.c_str());
  }
}
