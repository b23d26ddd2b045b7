// Watches threads at work. The compiler makes the student's code call the harness at every basic
// block. That measures each thread's work, and lets the harness hold a thread in the middle of it:
// if the work is shared, the others make progress. No clock is involved, so one busy core will do.
#include "harness/work_watch.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cmath>
#include <numbers>

#include "harness/channel.hpp"
#include "harness/tasks.hpp"

namespace forkjoin::harness {
namespace {

constexpr int blocks_per_step = 128;
constexpr int steps_of_a_brief_overlap = 8;

// Asking the kernel about the other threads takes as long as hundreds of steps.
constexpr int steps_between_looks = 32;

// A held thread may own a lock that the others need, for one element only. It is held again at
// each of the next blocks, some of which lie outside that lock.
constexpr int tries_per_hold = 24;

// This file is compiled without ThreadSanitizer, which therefore sees none of these.
struct SharingState {
  std::atomic<bool> active;
  std::atomic<int> round;
  std::atomic<std::int64_t> steps;
  std::atomic<std::int64_t> steps_between_holds;  // 0: hold nobody.
  std::array<std::atomic<std::int64_t>, holds_per_run> hold_at_step;
  std::atomic<bool> gathering;  // Threads wait for others to start, and are not held otherwise.
  std::array<std::atomic<pid_t>, threads_needed> waiting_threads;
  std::atomic<int> held;
  std::atomic<int> holds_begun;
  std::atomic<int> overlaps;
  std::atomic<int> brief_overlaps;  // Or longer.
  std::atomic<int> workers;
  std::array<std::atomic<std::int64_t>, 512> steps_of_worker;
  std::atomic<std::int64_t> most_steps_of_io;
  std::atomic<std::int64_t> steps_of_io;
  std::atomic<bool> io_thread_is_alone;
};
SharingState sharing;

struct Worker {
  int blocks_until_step = blocks_per_step;
  int round = 0;
  int slot = 0;
  int tries_left = 0;
  std::int64_t steps_at_hold = 0;
  unsigned steps = 0;
};
thread_local Worker worker;
thread_local std::uint64_t blocks_run = 0;
thread_local bool is_io_thread = false;

// Under ThreadSanitizer, short sleeps stop one thread from doing everything before the next starts.
const bool shuffling = setting_is_on("FORKJOIN_SHUFFLE");

bool others_can_run() {
  return std::ranges::any_of(program_tasks(), [](const TaskState& task) {
    return task.id != gettid() && task.activity == Activity::running &&
           std::ranges::none_of(sharing.waiting_threads,
                                [&](const auto& id) { return id == task.id; });
  });
}

// Waits until the others have done a quarter of the work between two holds, or cannot.
bool others_make_progress() {
  const std::int64_t goal =
      sharing.steps + std::max<std::int64_t>(1, sharing.steps_between_holds / 4);
  const double deadline = seconds_now() + 5;
  const int hold = ++sharing.holds_begun;
  ++sharing.held;
  for (int idle = 0; idle < 3 && sharing.steps < goal;) {
    const std::int64_t before = sharing.steps;
    sleep_briefly(100);
    // Of two held threads only the later waits for the other, or neither would ever go on.
    const bool awaits_earlier_hold = sharing.held > 1 && hold == sharing.holds_begun;
    idle = awaits_earlier_hold || sharing.steps != before || others_can_run() ? 0 : idle + 1;
    if (seconds_now() > deadline) {
      worker.tries_left = 0;
      break;
    }
  }
  --sharing.held;
  return sharing.steps >= goal;
}

// So that a thread which could take a part gets one, even if the first two could do it all.
void wait_for_other_threads() {
  const double deadline = seconds_now() + 5;
  sharing.waiting_threads.at(worker.slot) = gettid();
  for (int idle = 0; idle < 3 && sharing.workers < threads_needed;) {
    sleep_briefly(100);
    idle = others_can_run() && seconds_now() < deadline ? 0 : idle + 1;
  }
  sharing.waiting_threads.at(worker.slot) = 0;
}

// A program reads and prints on its main thread, while no other has anything to do.
bool counts_as_io() {
  if (sharing.steps_of_io >= sharing.most_steps_of_io) {
    return false;
  }
  const auto is_set = [](const auto& id) { return id != 0; };
  thread_local unsigned steps = 0;
  if (!is_io_thread || sharing.held > 0 || std::ranges::any_of(sharing.waiting_threads, is_set)) {
    sharing.io_thread_is_alone = false;
    return false;
  }
  if (steps++ % steps_between_looks == 0) {
    sharing.io_thread_is_alone = !others_can_run();
  }
  if (!sharing.io_thread_is_alone) {
    return false;
  }
  ++sharing.steps_of_io;
  return true;
}

// Returns the number of blocks until the next step.
int step() {
  if (shuffling && ++worker.steps % 64 == 1) {
    sleep_briefly(1);
  }
  if (!sharing.active || (worker.tries_left == 0 && counts_as_io())) {
    return blocks_per_step;
  }
  if (worker.round != sharing.round) {
    worker = {.round = sharing.round, .slot = sharing.workers++};
  }
  if (sharing.gathering) {
    if (sharing.workers < threads_needed && worker.steps++ % 64 == 0) {
      wait_for_other_threads();
    }
    return blocks_per_step;
  }
  if (worker.tries_left == 0) {
    ++sharing.steps_of_worker[worker.slot % sharing.steps_of_worker.size()];
    const std::int64_t done = ++sharing.steps;
    if (sharing.steps_between_holds == 0 ||
        std::ranges::none_of(sharing.hold_at_step, [&](const auto& at) { return at == done; })) {
      return blocks_per_step;
    }
    worker.tries_left = tries_per_hold;
    worker.steps_at_hold = done;
  }
  --worker.tries_left;
  if (others_make_progress()) {
    ++sharing.overlaps;
    worker.tries_left = 0;
  }
  if (worker.tries_left == 0 && sharing.steps - worker.steps_at_hold >= steps_of_a_brief_overlap) {
    ++sharing.brief_overlaps;
  }
  return worker.tries_left > 0 ? 1 : blocks_per_step;
}

// Evenly spaced holds could all fall just before a barrier, where the others have nothing left to
// do. Multiples of the golden ratio keep step with no loop, and leave over half a gap between
// holds.
void place_holds(std::int64_t gap, int attempt) {
  for (int hold = 0; hold < holds_per_run; ++hold) {
    const double shift = std::fmod((attempt * holds_per_run + hold + 1) * std::numbers::phi, 1);
    sharing.hold_at_step.at(hold) = std::llround((hold + 0.5 + shift) * static_cast<double>(gap));
  }
}

}  // namespace

std::uint64_t blocks_run_by_this_thread() {
  return blocks_run;
}

void start_watching(const WatchPlan& plan, std::int64_t blocks_of_io) {
  ++sharing.round;
  sharing.steps = 0;
  sharing.overlaps = 0;
  sharing.brief_overlaps = 0;
  sharing.workers = 0;
  std::ranges::fill(sharing.steps_of_worker, 0);
  sharing.steps_between_holds = plan.steps_between_holds;
  place_holds(plan.steps_between_holds, plan.attempt);
  sharing.gathering = plan.gathering;
  sharing.most_steps_of_io = blocks_of_io / blocks_per_step;
  sharing.steps_of_io = 0;
  is_io_thread = true;
  sharing.active = true;
}

WorkSeen stop_watching() {
  sharing.active = false;
  WorkSeen seen{.steps = sharing.steps,
                .steps_of_io = sharing.steps_of_io,
                .overlaps = sharing.overlaps,
                .brief_overlaps = sharing.brief_overlaps,
                .workers = sharing.workers};
  for (const std::int64_t steps : sharing.steps_of_worker) {
    seen.steps_of_busiest = std::max(seen.steps_of_busiest, steps);
    seen.busy_workers += steps > seen.steps / 1000 ? 1 : 0;
  }
  return seen;
}

}  // namespace forkjoin::harness

extern "C" void __sanitizer_cov_trace_pc() {
  using namespace forkjoin::harness;
  ++blocks_run;
  if (--worker.blocks_until_step <= 0) {
    const int saved = errno;
    worker.blocks_until_step = step();
    errno = saved;
  }
}
