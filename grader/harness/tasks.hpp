// What the kernel says about this process's threads. Nothing here synchronises with them, so it
// cannot hide a race from ThreadSanitizer.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <vector>

namespace forkjoin::harness {

enum class Activity : std::uint8_t {
  gone,
  running,  // Or ready to run.
  napping,  // Will wake by itself.
  asleep,   // The kernel does not say why.
  blocked,  // Only another thread can wake it.
};

struct TaskState {
  pid_t id = 0;
  Activity activity = Activity::gone;
  long switches = 0;  // Grows whenever it goes to sleep.

  bool operator==(const TaskState&) const = default;
};

TaskState state_of(pid_t task);

// The process goes on as long as it has another.
bool main_thread_has_ended();

// All threads but those of the harness and the sanitizers.
std::vector<TaskState> program_tasks();

// From now on, every thread that exists at this moment, bar the caller, is left out.
void ignore_present_helpers();
void ignore_this_thread();

void sleep_briefly(long microseconds);
double read_seconds(clockid_t clock);
double seconds_now();

// Of all threads, those that have ended too.
double cpu_seconds_so_far();

}  // namespace forkjoin::harness
