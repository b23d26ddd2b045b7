// Was the work shared? The compiler makes the student's code call the harness at every basic
// block. That measures each thread's work, and lets the harness hold a thread in the middle of it:
// if the work is shared, the others make progress. No clock is involved, so one busy core will do.
//
// A first call counts the work, in steps of 128 basic blocks. Up to four more calls then hold a
// thread at seven points spread over that count, and note how often the others work meanwhile. If
// they do, a last stage makes early threads wait for later ones, to see that at least three can
// take part. If not, the steps of each thread tell one busy thread from several that ran in turn.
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
constexpr int imbalance_percent = 80;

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
  std::atomic<bool> gathering;  // Threads wait for others to start, and are not held otherwise.
  std::array<std::atomic<pid_t>, threads_needed> waiting_threads;
  std::atomic<int> held;
  std::atomic<int> overlaps;
  std::atomic<int> brief_overlaps;  // Or longer.
  std::atomic<int> workers;
  std::array<std::atomic<std::int64_t>, 512> steps_of_worker;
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

// Under ThreadSanitizer, short sleeps stop one thread from doing everything before the next starts.
const bool shuffling = harness::setting_is_on("FORKJOIN_SHUFFLE");

bool others_can_run() {
  return std::ranges::any_of(harness::program_tasks(), [](const harness::TaskState& task) {
    return task.id != gettid() && task.activity == Activity::running &&
           std::ranges::none_of(sharing.waiting_threads,
                                [&](const auto& id) { return id == task.id; });
  });
}

// Waits until the others have done a quarter of the work between two holds, or cannot.
bool others_make_progress() {
  const std::int64_t goal =
      sharing.steps + std::max<std::int64_t>(1, sharing.steps_between_holds / 4);
  const double deadline = harness::seconds_now() + 5;
  ++sharing.held;
  for (int idle = 0; idle < 3 && sharing.steps < goal;) {
    const std::int64_t before = sharing.steps;
    harness::sleep_briefly(100);
    idle = others_can_run() || sharing.held > 1 || sharing.steps != before ? 0 : idle + 1;
    if (harness::seconds_now() > deadline) {
      worker.tries_left = 0;
      break;
    }
  }
  --sharing.held;
  return sharing.steps >= goal;
}

// So that a thread which could take a part gets one, even if the first two could do it all.
void wait_for_other_threads() {
  const double deadline = harness::seconds_now() + 5;
  sharing.waiting_threads.at(worker.slot) = gettid();
  for (int idle = 0; idle < 3 && sharing.workers < threads_needed;) {
    harness::sleep_briefly(100);
    idle = others_can_run() && harness::seconds_now() < deadline ? 0 : idle + 1;
  }
  sharing.waiting_threads.at(worker.slot) = 0;
}

// Returns the number of blocks until the next step.
int step() {
  if (shuffling && ++worker.steps % 64 == 1) {
    harness::sleep_briefly(1);
  }
  if (!sharing.active) {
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
  for (int hold = 0; hold < holds; ++hold) {
    const double shift = std::fmod((attempt * holds + hold + 1) * std::numbers::phi, 1);
    sharing.hold_at_step.at(hold) = std::llround((hold + 0.5 + shift) * static_cast<double>(gap));
  }
}

void observe_call(const std::function<void()>& call, std::int64_t steps_between_holds) {
  ++sharing.round;
  sharing.steps = 0;
  sharing.overlaps = 0;
  sharing.brief_overlaps = 0;
  sharing.workers = 0;
  std::ranges::fill(sharing.steps_of_worker, 0);
  sharing.steps_between_holds = steps_between_holds;
  sharing.active = true;
  call();
  sharing.active = false;
}

std::int64_t percent_of_busiest() {
  std::int64_t most = 0;
  for (const std::int64_t steps : sharing.steps_of_worker) {
    most = std::max(most, steps);
  }
  return 100 * most / std::max<std::int64_t>(1, sharing.steps);
}

bool enough_threads_take_part(const std::function<void()>& call) {
  sharing.gathering = true;
  for (int attempt = 0; attempt < 2 && sharing.workers < threads_needed; ++attempt) {
    observe_call(call, 0);
  }
  sharing.gathering = false;
  return sharing.workers >= threads_needed;
}

bool was_shared() {
  return sharing.overlaps >= overlaps_needed || (sharing.brief_overlaps >= brief_overlaps_needed &&
                                                 percent_of_busiest() < imbalance_percent);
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
  observe_call(call, 0);
  for (int attempt = 0; attempt < attempts && !was_shared(); ++attempt) {
    const std::int64_t gap = sharing.steps / (holds + 1);
    place_holds(gap, attempt);
    observe_call(call, gap);
  }
  int threads = 0;
  for (const std::int64_t steps : sharing.steps_of_worker) {
    threads += steps > sharing.steps / 1000 ? 1 : 0;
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
  } else if (percent >= imbalance_percent) {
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
