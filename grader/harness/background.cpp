#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <ctime>
#include <latch>
#include <list>
#include <thread>

#include "forkjoin/threads.hpp"
#include "harness/channel.hpp"
#include "harness/explorer.hpp"
#include "harness/tasks.hpp"
#include "harness/thread_exit.hpp"

// The GPU simulator defines many of ThreadSanitizer's functions, but not this one.
extern "C" [[gnu::weak]] void __tsan_acquire(void* address);

namespace forkjoin {
namespace {

// In a call that should be short, a thread that has computed this long is taken to be spinning,
// and one that has gone to sleep this often to be polling.
constexpr double spinning_seconds = 0.02;
constexpr long polling_sleeps = 30;

}  // namespace

// ThreadSanitizer does not see these atomics, so they order nothing in its eyes.
struct Background::State {
  std::function<void()> work;
  std::atomic<pid_t> task = 0;
  std::atomic<bool> ended = false;
  std::thread thread;
};

Background::Background(std::function<void()> work) : state_(std::make_unique<State>()) {
  state_->work = std::move(work);
  state_->thread = std::thread([state = state_.get()] {
    state->task = gettid();
    harness::run_as_test_thread(state->work);
    state->ended = true;
  });
}

Background::~Background() {
  join();
}

bool Background::blocks() {
  if (explorer::is_linked()) {
    explorer::let_others_run();
    return !state_->ended;
  }
  using harness::Activity;
  clockid_t own_clock{};
  if (state_->ended || pthread_getcpuclockid(state_->thread.native_handle(), &own_clock) != 0) {
    return false;
  }
  const double own_start = harness::read_seconds(own_clock);
  const auto spent_by_others = [] {
    return harness::read_seconds(CLOCK_PROCESS_CPUTIME_ID) -
           harness::read_seconds(CLOCK_THREAD_CPUTIME_ID);
  };
  const double others_start = spent_by_others();
  // A sleep proves little while another thread, which may hold a lock, has yet to run.
  for (int quiet_looks = 0; quiet_looks < 5 && !state_->ended;) {
    harness::sleep_briefly(200);
    bool quiet = state_->task != 0;
    bool polling = false;
    for (const harness::TaskState& task : harness::program_tasks()) {
      quiet = quiet && (task.id == gettid() || task.activity != Activity::running);
      polling = polling || (task.id == state_->task && task.switches > polling_sleeps);
    }
    quiet_looks = quiet ? quiet_looks + 1 : 0;
    if (polling || harness::read_seconds(own_clock) - own_start > spinning_seconds ||
        spent_by_others() - others_start > 10 * spinning_seconds) {
      break;
    }
  }
  return !state_->ended;
}

void Background::join() {
  if (state_->thread.joinable()) {
    state_->thread.join();
    if (!state_->ended) {
      harness::report_thread_exit();
    }
  }
}

void run_together(int threads, const std::function<void(int rank)>& work) {
  // Threads that spin would otherwise leave no core for starting the rest. The explorer runs none
  // of them before this thread waits.
  const std::ptrdiff_t closed = explorer::is_linked() ? 0 : 1;
  std::latch all_exist(closed);
  std::list<Background> team;
  for (int rank = 0; rank < threads; ++rank) {
    team.emplace_back([&, rank] {
      if (closed > 0) {
        all_exist.wait();
      }
      work(rank);
    });
  }
  if (closed > 0) {
    all_exist.count_down();
  }
}

void run_together(std::initializer_list<std::function<void()>> threads) {
  run_together(static_cast<int>(threads.size()), [&](int rank) { threads.begin()[rank](); });
}

int Counter::add(int amount) {
  return __atomic_add_fetch(&value_, amount, __ATOMIC_SEQ_CST);
}

int Counter::value() const {
  return __atomic_load_n(&value_, __ATOMIC_SEQ_CST);
}

bool is_race_check() {
  // The cases of a whole program are described by a program that has no sanitizer.
  return __tsan_acquire != nullptr || explorer::is_linked() ||
         harness::setting_is_on("FORKJOIN_SHUFFLE");
}

void let_threads_settle() {
  if (explorer::is_linked()) {
    explorer::let_others_run();
    return;
  }
  std::latch done(1);
  Background bystander([&] { done.wait(); });
  bystander.blocks();
  done.count_down();
}

}  // namespace forkjoin
