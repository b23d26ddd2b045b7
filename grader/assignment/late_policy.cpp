#include "assignment/late_policy.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace forkjoin {
namespace {

// A platform's due date starts its minute, and our deadline ends it.
constexpr std::time_t clock_tolerance = 60;

Lateness lateness_after(std::time_t seconds, const LatePolicy& policy,
                        std::optional<std::time_t> due) {
  if (seconds <= policy.grace) {
    return {};
  }
  if (policy.cutoff && due && *due + seconds > *policy.cutoff) {
    return {.late = true, .percent = 100};
  }
  if (policy.canvas_deducts) {
    return {.late = true, .is_left_to_canvas = true};
  }
  const LatePenalty penalty = policy.penalty.value_or(LatePenalty{.flat = 100});
  const std::time_t days = (seconds + seconds_per_day - 1) / seconds_per_day;
  return {.late = true,
          .percent =
              std::min(penalty.cap, penalty.flat + (penalty.per_day * static_cast<double>(days)))};
}

// The platform's mark, as seconds after this student's deadline.
TimeInterval overdue_for_student(const Arrival& arrival, const LatePolicy& policy,
                                 const LatenessContext& context) {
  TimeInterval overdue = *arrival.overdue;
  if (!arrival.is_marked_late()) {
    return overdue;
  }
  const auto due = context.extension ? context.extension : policy.deadline;
  if (context.extension && !arrival.extended) {
    overdue = policy.deadline ? overdue.since(*due - *policy.deadline) : TimeInterval();
  }
  if (due && context.first_seen - *due >= overdue.earliest) {
    overdue.latest = std::min(overdue.latest, context.first_seen - *due);
  }
  return overdue;
}

std::string describe(const TimeInterval& time, const std::string& zone) {
  if (time.latest >= unbounded) {
    return "after " + format_time(time.earliest, zone);
  }
  return time.latest - time.earliest < clock_tolerance
             ? "at " + format_time(time.earliest, zone)
             : fmt::format("between {} and {}", format_time(time.earliest, zone),
                           format_time(time.latest, zone));
}

Lateness lateness_within(const TimeInterval& seconds, const LatePolicy& policy,
                         std::optional<std::time_t> due, const std::string& doubt) {
  const Lateness least = lateness_after(seconds.earliest, policy, due);
  const Lateness most = lateness_after(seconds.latest, policy, due);
  return least == most ? least : Lateness{.late = least.late, .doubt = doubt};
}

Lateness lateness_by_time(const TimeInterval& time, const LatePolicy& policy, std::time_t due,
                          const std::string& zone) {
  return lateness_within(
      time.since(due), policy, due,
      fmt::format("the work came {}, and the penalty depends on when", describe(time, zone)));
}

}  // namespace

Lateness assess_lateness(const Arrival& arrival, const LatePolicy& policy,
                         const LatenessContext& context) {
  const bool has_deadline = policy.applies() || (context.extension && arrival.time);
  if (!has_deadline || (policy.canvas_deducts && !policy.cutoff)) {
    const bool late = arrival.is_marked_late() && !context.extension;
    return {.late = late, .is_left_to_canvas = late && policy.canvas_deducts};
  }
  const auto due = context.extension ? context.extension : policy.deadline;
  if (!arrival.is_known()) {
    return {.doubt = arrival.unreadable.empty()
                         ? "nothing says when the work was handed in"
                         : fmt::format("the time '{}' cannot be read", arrival.unreadable)};
  }
  if (!arrival.overdue) {
    return due ? lateness_by_time(*arrival.time, policy, *due, context.zone)
               : Lateness{.doubt = "the work has a time, but the assignment has no 'deadline'"};
  }
  const TimeInterval overdue = overdue_for_student(arrival, policy, context);
  Lateness by_mark = lateness_within(
      overdue, policy, due,
      context.extension ? "the work is marked late, and nothing says whether the extension was kept"
                        : "the work is marked late, and the penalty depends on how late it was");
  if (!arrival.time || !due || arrival.extended) {
    return by_mark;
  }
  Lateness by_time = lateness_by_time(*arrival.time, policy, *due, context.zone);
  if (by_time == by_mark || !context.platform_has_due_date) {
    return by_time;
  }
  if (arrival.time->since(*due).overlaps(
          {overdue.earliest - clock_tolerance, overdue.latest + clock_tolerance})) {
    return by_time.doubt.empty() ? by_time : by_mark;
  }
  return {.doubt = fmt::format(
              "the roster says that the work came {}, which does not fit the "
              "platform's mark '{}'; its due date or time zone may not be the assignment's",
              describe(*arrival.time, context.zone),
              arrival.is_marked_late() ? "late" : "on time")};
}

}  // namespace forkjoin
