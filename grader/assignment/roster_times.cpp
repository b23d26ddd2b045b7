#include "assignment/roster_times.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "assignment/person_name.hpp"
#include "assignment/roster_table.hpp"
#include "assignment/unicode.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

void read_times(Roster& roster, Column column, const Assignment& assignment) {
  Strings texts;
  for (const RosterEntry& student : roster.students) {
    texts.push_back(text_at(student.cells, column));
  }
  TimeStyle style = assignment.time_style;
  style.order = style.order == DateOrder::unknown ? date_order_of(texts) : style.order;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const WrittenTime time = read_time(texts[i], style);
    if (time.problem == TimeProblem::ambiguous_order) {
      throw UsageError(fmt::format(
          "{}: the time '{}' of {} could have the day or the month first; add 'date_order: "
          "day-first' or 'date_order: month-first' to the assignment",
          roster.file_name, texts[i], roster.students[i].id));
    }
    Arrival& arrival = roster.students[i].arrival;
    if (time.problem == TimeProblem::none) {
      arrival.time = time.interval;
    } else {
      arrival.unreadable = texts[i] == "-" ? "" : texts[i];
    }
  }
}

// Moodle's status is exact. Where work is marked late although its time is no later than that of
// work that was on time, the time is not the one by which Moodle judged it.
void forget_times_against_status(Roster& roster) {
  std::time_t latest_on_time = -unbounded;
  for (const RosterEntry& student : roster.students) {
    const Arrival& arrival = student.arrival;
    if (arrival.time && arrival.overdue && !arrival.is_marked_late() && !arrival.extended) {
      latest_on_time = std::max(latest_on_time, arrival.time->earliest);
    }
  }
  for (RosterEntry& student : roster.students) {
    Arrival& arrival = student.arrival;
    if (arrival.is_marked_late() && arrival.time && arrival.time->earliest <= latest_on_time) {
      arrival.time.reset();
    }
  }
}

// A row without a submission says nothing of work that came after the export, or by another way.
void forget_status_without_submission(Roster& roster) {
  static const Pattern submitted("(submitted|draft|reopened).*");
  const Worksheet& sheet = *roster.worksheet;
  const auto has_time = [&](const RosterEntry& student) {
    return cell_at(student.cells, sheet.submitted).size() > 1;
  };
  const bool has_times = std::ranges::any_of(roster.students, has_time);
  for (RosterEntry& student : roster.students) {
    const std::string status = cell_at(student.cells, sheet.status);
    if (lower_case(status).starts_with("no submission") ||
        (has_times && !has_time(student) && !submitted.matches(status))) {
      student.arrival = {};
    }
  }
}

}  // namespace

void require_one_time_column(const Strings& headings, const std::string& file_name) {
  static const Pattern time_heading(
      ".*(submi(tted|ssion)(at|on|time|date)|(time|date)submitted).*");
  Strings found = headings;
  std::erase_if(found, [](const auto& cell) { return !time_heading.matches(name_key(cell)); });
  if (found.size() > 1) {
    throw UsageError(
        fmt::format("{} has the columns '{}'; say which counts with 'submitted_column'", file_name,
                    join(found, "' and '")));
  }
}

void read_arrivals(Roster& roster, Column column, const Assignment& assignment) {
  if (assignment.late.deadline) {
    read_times(roster, column, assignment);
  }
  if (roster.worksheet) {
    forget_status_without_submission(roster);
  }
  if (roster.worksheet && column == roster.worksheet->submitted) {
    forget_times_against_status(roster);
  }
}

}  // namespace forkjoin
