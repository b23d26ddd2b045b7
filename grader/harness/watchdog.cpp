// A thread that ends a hung program, and has each of its threads say where it is.
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>

#include "harness/channel.hpp"
#include "harness/tasks.hpp"
#include "harness/thread_exit.hpp"
#include "harness/watchdog.hpp"

extern "C" [[gnu::weak]] void __asan_init();

namespace gpusim {
[[gnu::weak]] void note_time_is_up();
}

namespace forkjoin::harness {
namespace {

constexpr long look_microseconds = 50'000;

std::atomic<bool> out_of_time = false;
std::atomic<int> stacks_printed = 0;

// Only under AddressSanitizer: ThreadSanitizer holds signals back from a blocked thread.
void print_stacks() {
  if (__asan_init == nullptr) {
    return;
  }
  struct sigaction action = {};
  action.sa_flags = SA_RESTART;
  action.sa_handler = [](int /*signal*/) {
    print_stack();
    ++stacks_printed;
    while (true) {
      sleep_briefly(look_microseconds);
    }
  };
  sigaction(SIGURG, &action, nullptr);
  std::vector<TaskState> tasks = program_tasks();
  tasks.resize(std::min<std::size_t>(tasks.size(), 16));
  for (const TaskState& task : tasks) {
    const int before = stacks_printed;
    syscall(SYS_tgkill, getpid(), task.id, SIGURG);
    for (int waited = 0; waited < 1500 && stacks_printed == before; ++waited) {
      sleep_briefly(1000);
    }
  }
}

// Whether the program kept a core busy for half of the time.
bool sleep_and_see_if_busy() {
  const double before = read_seconds(CLOCK_PROCESS_CPUTIME_ID);
  sleep_briefly(look_microseconds);
  return read_seconds(CLOCK_PROCESS_CPUTIME_ID) - before > look_microseconds * 1e-6 / 2;
}

void* watch(void* /*unused*/) {
  std::vector<TaskState> previous;
  int unchanged = 0;
  while (!out_of_time) {
    const bool was_busy = sleep_and_see_if_busy();
    if (thread_exits_are_forbidden()) {
      check_test_threads();
    }
    if (was_busy) {  // Reading the state of many threads would only slow them down.
      previous.clear();
      continue;
    }
    const std::vector<TaskState> tasks = program_tasks();
    if (!thread_exits_are_forbidden() && tasks.empty() && main_thread_has_ended()) {
      std::exit(0);  // As a whole program does when its last thread ends.
    }
    unchanged = tasks == previous && !tasks.empty() ? unchanged + 1 : 0;
    previous = tasks;
    const auto all_are = [&](Activity least) {
      return std::ranges::all_of(tasks, [&](const auto& task) { return task.activity >= least; });
    };
    // Where the kernel does not say what a thread waits for, only a long silence counts.
    if ((unchanged >= 4 && all_are(Activity::blocked)) ||
        (unchanged >= 50 && all_are(Activity::asleep))) {
      print_stacks();
      die("deadlock", "every thread is waiting, and none is left to wake another",
          "For each line above, ask which thread should end that wait, and why it does not.");
    }
  }
  if (gpusim::note_time_is_up != nullptr) {
    gpusim::note_time_is_up();
    sleep_briefly(700'000);  // It ends the run itself if a kernel is running.
  }
  print_stacks();
  syscall(SYS_exit_group, 1);
  return nullptr;
}

}  // namespace

void start_watchdog() {
  std::signal(SIGXCPU, [](int /*signal*/) { out_of_time = true; });
  pthread_t thread{};
  if (pthread_create(&thread, nullptr, watch, nullptr) == 0) {
    pthread_detach(thread);
  }
  ignore_present_helpers();
}

}  // namespace forkjoin::harness
