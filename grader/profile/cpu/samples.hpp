// What each sampled thread was doing, and for which line of the answer.
#pragma once

#include "profile/cpu/program_code.hpp"

namespace forkjoin::cpu {

enum class Activity : std::uint8_t {
  own_code,    // The answer's, with the templates that it uses.
  given_code,  // A function of the benchmark or the tests that the answer calls.
  driver,      // The benchmark or the tests, outside the answer.
  library,     // Any other function, such as pow.
  copying,     // memcpy and its kin.
  allocating,
  atomic,
  scheduling,  // OpenMP hands out a loop's iterations.
  locking,     // It takes or releases a lock, or waits for one.
  starting,    // Threads or tasks.
  waiting,
};

struct ThreadSample {
  double time = 0;
  double seconds = 0;       // That it stands for. Of work, only those on a core.
  double lost_seconds = 0;  // For which it had work, but no core.
  std::uint32_t call = 0;
  std::uint32_t thread = 0;
  Activity activity = Activity::waiting;
  SourceLine line;
  CodePlace place = 0;   // The innermost in the program.
  std::string function;  // The library's, if it is known.

  bool is_idle() const { return activity == Activity::waiting; }
  bool is_overhead() const {
    return activity == Activity::locking || activity == Activity::starting ||
           activity == Activity::scheduling;
  }
};

std::vector<ThreadSample> classify_samples(const Recording& recording, const ProgramCode& code);

// The samples of one kind.
struct ActivityTotal {
  double seconds = 0;
  SourceLine line;       // With most of them.
  std::string function;  // The same.
};

std::map<Activity, ActivityTotal> total_by_activity(const std::vector<ThreadSample>& samples);

// The time that the threads did not spend idle.
std::vector<HotLine> hot_lines_of(const std::vector<ThreadSample>& samples, const Answer& answer);

// The key with the largest value, if there is one.
template <typename Key>
Key largest_key(const std::map<Key, double>& values) {
  const std::pair<const Key, double>* largest = nullptr;
  for (const auto& entry : values) {
    largest = largest == nullptr || entry.second > largest->second ? &entry : largest;
  }
  return largest == nullptr ? Key() : largest->first;
}

}  // namespace forkjoin::cpu
