// Reads dates, times and durations as people, spreadsheets and learning platforms write them.
//
// The clock and the zone are cut out first. What is left must be a date: two numbers and a month's
// name, or three numbers. Every word and every number has to be accounted for, so a text is
// understood whole or not at all.
#pragma once

#include "assignment/time_zone.hpp"

namespace forkjoin {

// Of a date such as 01/02/2027.
enum class DateOrder : std::uint8_t { unknown, day_first, month_first };

struct TimeStyle {
  std::string zone;  // For a time that names none. From zone_id, or empty.
  DateOrder order = DateOrder::unknown;
};

enum class TimeProblem : std::uint8_t { none, unreadable, no_zone, unknown_zone, ambiguous_order };

struct WrittenTime {
  TimeProblem problem = TimeProblem::none;
  TimeInterval interval;
  std::string zone;
  bool has_clock = false;
};

WrittenTime read_time(std::string_view text, const TimeStyle& style);

// The one order in which all of a column's dates exist, if there is just one.
DateOrder date_order_of(const Strings& texts);

// "2 days 3 hours", in English. The interval reaches to the end of the last unit: 2 days 3:59:59.
std::optional<TimeInterval> read_duration(std::string_view text);

}  // namespace forkjoin
