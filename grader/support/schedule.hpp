// A schedule of threads, as the explorer writes it and is given it again.
#pragma once

#include <charconv>
#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace forkjoin {

// They hold for a whole execution.
struct ScheduleRules {
  static constexpr int usual_patience = 40;  // The library spins 16 times before it sleeps.

  // A spinning thread's repeated steps, before others get a turn. With more than usual, it also
  // keeps its turn when it sleeps.
  int patience = usual_patience;
  bool preempts_unlock = false;   // Only a lock that can fail can tell the difference.
  bool seeks_lock_cycle = false;  // Every wait may end early, and no other failure counts.
};

// A choice that was not the default. It is found by its thread's own count, so it keeps its meaning
// when another thread's choices change.
struct Deviation {
  int thread = 0;
  int number = 0;
  int option = 0;

  auto operator<=>(const Deviation&) const = default;
};

struct Schedule {
  ScheduleRules rules;
  std::vector<Deviation> deviations;
};

// Such as 40.0-1.3.2: the patience, a bit for each other rule, and three numbers for each
// deviation.
inline std::string schedule_text(const Schedule& schedule) {
  const int bits =
      (schedule.rules.preempts_unlock ? 1 : 0) + (schedule.rules.seeks_lock_cycle ? 2 : 0);
  std::string text = std::to_string(schedule.rules.patience) + "." + std::to_string(bits);
  for (const Deviation& deviation : schedule.deviations) {
    text += "-" + std::to_string(deviation.thread) + "." + std::to_string(deviation.number) + "." +
            std::to_string(deviation.option);
  }
  return text;
}

inline std::optional<Schedule> parse_schedule(std::string_view text) {
  const auto read = [&](std::string_view separator, int& number) {
    if (!text.starts_with(separator)) {
      return false;
    }
    const auto [end, error] =
        std::from_chars(text.data() + separator.size(), text.data() + text.size(), number);
    text.remove_prefix(end - text.data());
    return error == std::errc() && number >= 0;
  };
  Schedule schedule;
  int bits = 0;
  if (!read("", schedule.rules.patience) || !read(".", bits) || bits > 3) {
    return std::nullopt;
  }
  schedule.rules.preempts_unlock = (bits & 1) != 0;
  schedule.rules.seeks_lock_cycle = (bits & 2) != 0;
  while (!text.empty()) {
    Deviation& next = schedule.deviations.emplace_back();
    if (!read("-", next.thread) || !read(".", next.number) || !read(".", next.option)) {
      return std::nullopt;
    }
  }
  return schedule;
}

}  // namespace forkjoin
