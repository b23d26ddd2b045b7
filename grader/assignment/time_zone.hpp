// Time zones, by name or by offset, and spans of time that are known only within bounds.
#pragma once

#include <cstdint>
#include <ctime>

#include "support/text.hpp"

namespace forkjoin {

constexpr std::time_t seconds_per_day = 86'400;

// Further from 1970 than any date, and small enough to add and subtract.
constexpr std::time_t unbounded = std::time_t{1} << 48;

// Both ends belong to it. "23:59" is an interval of 60 seconds, and a date one of a day.
struct TimeInterval {
  std::time_t earliest = -unbounded;
  std::time_t latest = unbounded;

  TimeInterval since(std::time_t origin) const { return {earliest - origin, latest - origin}; }
  bool overlaps(const TimeInterval& other) const {
    return earliest <= other.latest && other.earliest <= latest;
  }
  bool operator==(const TimeInterval&) const = default;
};

struct LocalTime {
  int year = 0;
  int month = 0;  // From 1.
  int day = 0;
  int hour = 0;
  int minute = 0;
  int second = 0;
};

// ICU's id for "Europe/Berlin", "UTC" or "-05:00". Abbreviations such as "CST" name several zones,
// and give nothing.
std::optional<std::string> zone_id(std::string_view text);

// Nothing if the zone's clocks never show that time. In the hour that they show twice, both.
std::optional<TimeInterval> to_utc(const LocalTime& time, const std::string& zone);

// In seconds, east of Greenwich.
std::time_t utc_offset(std::time_t moment, const std::string& zone);

// "2027-02-12 23:59:00 -05:00".
std::string format_time(std::time_t moment, const std::string& zone = "UTC");

}  // namespace forkjoin
