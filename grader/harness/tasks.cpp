#include "harness/tasks.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

namespace forkjoin::harness {
namespace {

using Buffer = std::array<char, 4096>;

std::array<std::atomic<pid_t>, 8> helpers;

bool read_task_file(pid_t task, const char* name, Buffer& text) {
  std::snprintf(text.data(), text.size(), "/proc/self/task/%d/%s", task, name);
  const long file = syscall(SYS_openat, AT_FDCWD, text.data(), O_RDONLY | O_CLOEXEC);
  const long count = syscall(SYS_read, file, text.data(), text.size() - 1);
  syscall(SYS_close, file);
  text[std::max(count, 0L)] = '\0';
  return count > 0;
}

// The file holds the number of the system call that the thread is in, then its arguments.
Activity reason_for_sleep(pid_t task) {
  Buffer text;
  if (!read_task_file(task, "syscall", text)) {
    return Activity::asleep;
  }
  if (text[0] == 'r') {
    return Activity::running;
  }
  std::array<unsigned long, 5> call{};
  char* next = text.data();
  for (unsigned long& number : call) {
    number = std::strtoul(next, &next, 0);
  }
  const bool has_timeout = call[4] != 0;
  return call[0] == SYS_futex && !has_timeout ? Activity::blocked : Activity::napping;
}

std::vector<pid_t> all_tasks() {
  std::vector<pid_t> tasks;
  const long folder = syscall(SYS_openat, AT_FDCWD, "/proc/self/task", O_RDONLY | O_CLOEXEC);
  alignas(dirent64) Buffer entries;
  for (long size = 1; size > 0;) {
    size = syscall(SYS_getdents64, folder, entries.data(), entries.size());
    for (long at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(&entries[at]);
      if (entry->d_name[0] != '.') {
        tasks.push_back(static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10)));
      }
      at += entry->d_reclen;
    }
  }
  syscall(SYS_close, folder);
  return tasks;
}

}  // namespace

TaskState state_of(pid_t task) {
  Buffer text;
  const char* state =
      read_task_file(task, "status", text) ? std::strstr(text.data(), "\nState:\t") : nullptr;
  const char letter = state == nullptr ? 'X' : state[std::strlen("\nState:\t")];
  if (letter == 'X' || letter == 'Z') {
    return {.id = task};
  }
  const char* counter = std::strstr(text.data(), "\nvoluntary_ctxt_switches:");
  return {.id = task,
          .activity = letter == 'S' ? reason_for_sleep(task) : Activity::running,
          .switches = counter ? std::strtol(std::strchr(counter, ':') + 1, nullptr, 10) : 0};
}

bool main_thread_has_ended() {
  Buffer text;
  return read_task_file(getpid(), "status", text) &&
         std::strstr(text.data(), "\nState:\tZ") != nullptr;
}

std::vector<TaskState> program_tasks() {
  std::vector<TaskState> states;
  for (const pid_t task : all_tasks()) {
    if (std::find(helpers.begin(), helpers.end(), task) == helpers.end()) {
      if (const TaskState state = state_of(task); state.activity != Activity::gone) {
        states.push_back(state);
      }
    }
  }
  return states;
}

void ignore_present_helpers() {
  std::size_t count = 0;
  for (const pid_t task : all_tasks()) {
    if (task != gettid() && count < helpers.size()) {
      helpers[count++] = task;
    }
  }
}

void ignore_this_thread() {
  helpers.back() = gettid();
}

void sleep_briefly(long microseconds) {
  const timespec time{.tv_sec = microseconds / 1'000'000,
                      .tv_nsec = microseconds % 1'000'000 * 1000};
  syscall(SYS_nanosleep, &time, nullptr);
}

double read_seconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) * 1e-9);
}

double seconds_now() {
  return read_seconds(CLOCK_MONOTONIC);
}

double cpu_seconds_so_far() {
  // The kernel brings a running thread's time up to date only at a tick, or if its clock is read.
  for (const pid_t task : all_tasks()) {
    constexpr unsigned clock_of_one_thread = 6;
    read_seconds(static_cast<clockid_t>((~static_cast<unsigned>(task) << 3) | clock_of_one_thread));
  }
  return read_seconds(CLOCK_PROCESS_CPUTIME_ID);
}

}  // namespace forkjoin::harness
