// What late work costs: one policy for every kind of download.
//
// What is known of when work arrived is an interval. A Canvas file marked LATE came at any time
// after the deadline, and a roster's "23:59" within one minute. The penalty never falls with time,
// so it is known exactly when both ends of the interval give the same one.
#pragma once

#include "assignment/time_zone.hpp"

namespace forkjoin {

// In per cent of the score.
struct LatePenalty {
  double flat = 0;
  double per_day = 0;  // For each 24 hours that have begun since the deadline.
  double cap = 100;
};

struct LatePolicy {
  std::optional<std::time_t> deadline;
  std::optional<std::time_t> cutoff;
  std::time_t grace = 0;
  std::optional<LatePenalty> penalty;  // Without one, late work does not count.
  bool canvas_deducts = false;

  bool applies() const { return deadline || penalty; }
};

// The evidence of when one attempt was handed in.
struct Arrival {
  std::optional<TimeInterval> time;
  // The platform's own word: the seconds after its due date. On time, they end at 0.
  std::optional<TimeInterval> overdue;
  bool extended = false;   // The platform's due date is an extension that it granted.
  std::string unreadable;  // A time that was given, and that could not be read.

  bool operator==(const Arrival&) const = default;
  bool is_known() const { return time || overdue; }
  bool is_marked_late() const { return overdue && overdue->earliest > 0; }
};

constexpr TimeInterval marked_on_time{-unbounded, 0};
constexpr TimeInterval marked_late{1, unbounded};

struct Lateness {
  bool late = false;
  double percent = 0;  // Of the score, taken off.
  std::string doubt;   // Why the other two are not known. Empty if they are.
  std::string remedy;  // For a doubt that `submitted` cannot settle.
  bool is_left_to_canvas = false;

  bool operator==(const Lateness&) const = default;
};

struct LatenessContext {
  std::optional<std::time_t> extension;
  std::time_t first_seen = unbounded;  // The work cannot have arrived later.
  bool platform_has_due_date = true;   // Somebody is marked late.
  std::string zone = "UTC";            // For messages.
};

Lateness assess_lateness(const Arrival& arrival, const LatePolicy& policy,
                         const LatenessContext& context);

}  // namespace forkjoin
