// Was the work shared? The compiler makes the student's code call the harness at every basic
// block. That measures each thread's work, and lets the harness hold a thread in the middle of it:
// if the work is shared, the others carry on. No clock is involved, so one busy core will do.
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "forkjoin/device.hpp"
#include "forkjoin/test.hpp"
#include "forkjoin/threads.hpp"
#include "harness/channel.hpp"
#include "harness/parallel_calls.hpp"
#include "harness/progress.hpp"
#include "harness/tasks.hpp"

namespace forkjoin {
namespace {

using harness::Activity;

constexpr int blocks_per_step = 128;
constexpr int holds = 7;  // One near the end of each eighth of the work.
constexpr int attempts = 4;
constexpr int overlaps_needed = 2;

// In a program of many short phases, the others soon wait for the held thread at a barrier. Such
// brief overlaps count if there are more of them, and no thread does nearly everything.
constexpr int steps_of_a_brief_overlap = 8;
constexpr int brief_overlaps_needed = 3;
constexpr int lopsided_percent = 80;

// Of the four threads that a test offers. Two would let work that is always cut in half pass.
constexpr int threads_needed = 3;

// A held thread may own a lock that the others need, for one element only. It is held again at
// each of the next blocks, some of which lie outside that lock.
constexpr int tries_per_hold = 24;

// This file is compiled without ThreadSanitizer, which therefore sees none of these.
struct SharingState {
  std::atomic<bool> active;
  std::atomic<int> round;
  std::atomic<std::int64_t> steps;
  std::atomic<std::int64_t> steps_between_holds;  // 0: hold nobody.
  std::array<std::atomic<std::int64_t>, holds> hold_at_step;
  std::atomic<bool> gathering;  // Threads wait for company, and are not held otherwise.
  std::array<std::atomic<pid_t>, threads_needed> waiting_for_company;
  std::atomic<int> held;
  std::atomic<int> overlaps;
  std::atomic<int> brief_overlaps;  // Or longer.
  std::atomic<int> workers;
  std::array<std::atomic<std::int64_t>, 512> steps_of_worker;
};
SharingState watch;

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

// Under ThreadSanitizer, short sleeps stop one thread from doing everything before the next starts.
const bool shuffling = harness::setting_is_on("FORKJOIN_SHUFFLE");

bool others_can_run() {
  return std::ranges::any_of(harness::program_tasks(), [](const harness::TaskState& task) {
    return task.id != gettid() && task.activity == Activity::running &&
           std::ranges::none_of(watch.waiting_for_company,
                                [&](const auto& id) { return id == task.id; });
  });
}

// Waits until the others have done a quarter of the work between two holds, or cannot.
bool others_make_progress() {
  const std::int64_t goal = watch.steps + std::max<std::int64_t>(1, watch.steps_between_holds / 4);
  const double deadline = harness::seconds_now() + 5;
  ++watch.held;
  for (int idle = 0; idle < 3 && watch.steps < goal;) {
    const std::int64_t before = watch.steps;
    harness::sleep_briefly(100);
    idle = others_can_run() || watch.held > 1 || watch.steps != before ? 0 : idle + 1;
    if (harness::seconds_now() > deadline) {
      worker.tries_left = 0;
      break;
    }
  }
  --watch.held;
  return watch.steps >= goal;
}

// So that a thread which could take a part gets one, even if the first two could do it all.
void wait_for_other_threads() {
  const double deadline = harness::seconds_now() + 5;
  watch.waiting_for_company.at(worker.slot) = gettid();
  for (int idle = 0; idle < 3 && watch.workers < threads_needed;) {
    harness::sleep_briefly(100);
    idle = others_can_run() && harness::seconds_now() < deadline ? 0 : idle + 1;
  }
  watch.waiting_for_company.at(worker.slot) = 0;
}

// Returns the number of blocks until the next step.
int step() {
  if (shuffling && ++worker.steps % 64 == 1) {
    harness::sleep_briefly(1);
  }
  if (!watch.active) {
    return blocks_per_step;
  }
  if (worker.round != watch.round) {
    worker = {.round = watch.round, .slot = watch.workers++};
  }
  if (watch.gathering) {
    if (watch.workers < threads_needed && worker.steps++ % 64 == 0) {
      wait_for_other_threads();
    }
    return blocks_per_step;
  }
  if (worker.tries_left == 0) {
    ++watch.steps_of_worker[worker.slot % watch.steps_of_worker.size()];
    const std::int64_t done = ++watch.steps;
    if (watch.steps_between_holds == 0 ||
        std::ranges::none_of(watch.hold_at_step, [&](const auto& at) { return at == done; })) {
      return blocks_per_step;
    }
    worker.tries_left = tries_per_hold;
    worker.steps_at_hold = done;
  }
  --worker.tries_left;
  if (others_make_progress()) {
    ++watch.overlaps;
    worker.tries_left = 0;
  }
  if (worker.tries_left == 0 && watch.steps - worker.steps_at_hold >= steps_of_a_brief_overlap) {
    ++watch.brief_overlaps;
  }
  return worker.tries_left > 0 ? 1 : blocks_per_step;
}

// Evenly spaced holds could all fall just before a barrier, where the others have nothing left to
// do. Multiples of the golden ratio keep step with no loop, and leave over half a gap between
// holds.
void place_holds(std::int64_t gap, int attempt) {
  for (int hold = 0; hold < holds; ++hold) {
    const double shift = std::fmod((attempt * holds + hold + 1) * std::numbers::phi, 1);
    watch.hold_at_step.at(hold) = std::llround((hold + 0.5 + shift) * static_cast<double>(gap));
  }
}

void watch_call(const std::function<void()>& call, std::int64_t steps_between_holds) {
  ++watch.round;
  watch.steps = 0;
  watch.overlaps = 0;
  watch.brief_overlaps = 0;
  watch.workers = 0;
  std::ranges::fill(watch.steps_of_worker, 0);
  watch.steps_between_holds = steps_between_holds;
  watch.active = true;
  call();
  watch.active = false;
}

std::int64_t percent_of_busiest() {
  std::int64_t most = 0;
  for (const std::int64_t steps : watch.steps_of_worker) {
    most = std::max(most, steps);
  }
  return 100 * most / std::max<std::int64_t>(1, watch.steps);
}

bool enough_threads_take_part(const std::function<void()>& call) {
  watch.gathering = true;
  for (int attempt = 0; attempt < 2 && watch.workers < threads_needed; ++attempt) {
    watch_call(call, 0);
  }
  watch.gathering = false;
  return watch.workers >= threads_needed;
}

bool was_shared() {
  return watch.overlaps >= overlaps_needed ||
         (watch.brief_overlaps >= brief_overlaps_needed && percent_of_busiest() < lopsided_percent);
}

// The host's threads do none of the work there.
void expect_shared_on_gpu(const std::function<void()>& call) {
  const std::size_t before = harness::launches_of_many_warps;
  call();
  if (harness::launches_of_many_warps == before) {
    detail::report_mismatch({"seen", "no launch of more than one warp"});
    FAIL() << "Give the work to the GPU.";
  }
  harness::send({"note", "the work was launched on the GPU"});
}

}  // namespace

std::uint64_t harness::blocks_run_by_this_thread() {
  return blocks_run;
}

void expect_shared_work(const std::function<void()>& call) {
  if (device::is_gpu()) {
    expect_shared_on_gpu(call);
    return;
  }
  watch_call(call, 0);
  for (int attempt = 0; attempt < attempts && !was_shared(); ++attempt) {
    const std::int64_t gap = watch.steps / (holds + 1);
    place_holds(gap, attempt);
    watch_call(call, gap);
  }
  int threads = 0;
  for (const std::int64_t steps : watch.steps_of_worker) {
    threads += steps > watch.steps / 1000 ? 1 : 0;
  }
  const std::int64_t percent = percent_of_busiest();
  if (was_shared()) {
    if (!enough_threads_take_part(call)) {
      detail::report_mismatch({"seen", "only two threads took part, of four"});
      FAIL() << "Cut the work into at least as many parts as there are threads.";
    }
    harness::send({"note", "threads worked at the same time"});
  } else if (threads <= 1) {
    detail::report_mismatch({"seen", "one thread did all the work"});
    FAIL() << "Split the work into parts, and give each thread one.";
  } else if (percent >= lopsided_percent) {
    detail::report_mismatch({"seen", "one thread did " + show(percent) + "% of the work"});
    FAIL() << "Give the threads parts of about the same size.";
  } else {
    detail::report_mismatch({"seen", show(threads) + " threads worked, but one after another"});
    FAIL() << "Start every thread before you wait for any, and hold no lock during the work. In "
              "OpenMP, `critical` and `ordered` are such locks.";
  }
}

}  // namespace forkjoin

extern "C" void __sanitizer_cov_trace_pc() {
  ++forkjoin::blocks_run;
  if (--forkjoin::worker.blocks_until_step <= 0) {
    const int saved = errno;
    forkjoin::worker.blocks_until_step = forkjoin::step();
    errno = saved;
  }
}
