#include "assignment/written_time.hpp"

#include <algorithm>
#include <map>

#include "assignment/date_words.hpp"
#include "assignment/unicode.hpp"

namespace forkjoin {
namespace {

struct TimeParts {
  std::string date;  // With any "PM".
  std::string zone;
  Strings clock;  // Hours, minutes and seconds, of which the last may be empty; or nothing.
};

TimeParts cut_time(const std::string& text) {
  static const Pattern with_clock(
      R"((.*?)(?<![0-9])([0-9]{1,2})[:h]([0-9]{2})(?::([0-9]{2})(?:[.,][0-9]+)?)?(?![0-9])(.*))");
  static const Pattern with_zone(
      R"((.*?)\(?((?<![a-z])(?:z|utc|gmt)(?: ?[-+][0-9:]+)?|[-+][0-9:]+|[a-z]+/[-+\w/ ]+)\)?)");
  const auto parts = with_clock.groups(text);
  if (!parts) {
    return {.date = text};
  }
  const auto rest = with_zone.groups((*parts)[5]);
  return {.date = (*parts)[1] + " " + (rest ? (*rest)[1] : (*parts)[5]),
          .zone = rest ? (*rest)[2] : "",
          .clock = {(*parts)[2], (*parts)[3], (*parts)[4]}};
}

int whole_number(const std::string& digits) {
  return digits.size() > 4 ? -1 : leading_number<int>(digits).value_or(0);
}

TimeProblem read_date(const std::string& text, int month, DateOrder order, LocalTime& time) {
  static const Pattern allowed(R"([-\p{L}\p{M}0-9 ,./()،、]*)");
  static const Pattern number("[0-9]+");
  static const Pattern dotted(R"(.*[0-9]\. ?[0-9]+\. ?[0-9].*)");
  Strings numbers = number.find_all(text);
  if (!allowed.matches(text) || numbers.size() != (month == 0 ? 3U : 2U)) {
    return TimeProblem::unreadable;
  }
  const bool is_year_first = numbers[0].size() == 4;
  if (is_year_first) {
    std::ranges::reverse(numbers);
  }
  if (month == 0 && !is_year_first && !dotted.matches(text)) {
    const int first = whole_number(numbers[0]);
    const int second = whole_number(numbers[1]);
    if (order == DateOrder::unknown && first != second && std::max(first, second) <= 12) {
      return TimeProblem::ambiguous_order;
    }
    if (order == DateOrder::month_first || (order == DateOrder::unknown && second > 12)) {
      std::swap(numbers[0], numbers[1]);
    }
  }
  time.day = whole_number(numbers[0]);
  time.month = month == 0 ? whole_number(numbers[1]) : month;
  time.year = whole_number(numbers.back()) + (numbers.back().size() == 2 ? 2000 : 0);
  return time.year > 1970 && time.year < 2200 ? TimeProblem::none : TimeProblem::unreadable;
}

bool read_clock(const Strings& clock, Meridiem meridiem, LocalTime& time) {
  if (clock.empty()) {
    return meridiem == Meridiem::none;
  }
  time.hour = whole_number(clock[0]);
  time.minute = whole_number(clock[1]);
  time.second = whole_number(clock[2]);
  if (meridiem == Meridiem::none) {
    return true;
  }
  const bool fits = time.hour <= 12 || (meridiem == Meridiem::pm && time.hour < 24);
  time.hour = (time.hour % 12) + (meridiem == Meridiem::pm ? 12 : 0);
  return fits;
}

}  // namespace

WrittenTime read_time(std::string_view text, const TimeStyle& style) {
  if (text.size() > 200) {
    return {TimeProblem::unreadable};
  }
  const TimeParts parts = cut_time(fold_case(trim(text)));
  const std::optional<DateWords> words = read_date_words(words_in_date(parts.date));
  LocalTime time;
  if (!words || !read_clock(parts.clock, words->meridiem, time)) {
    return {TimeProblem::unreadable};
  }
  if (const TimeProblem problem = read_date(parts.date, words->month, style.order, time);
      problem != TimeProblem::none) {
    return {problem};
  }
  const std::string zone = parts.zone.empty() ? style.zone : zone_id(parts.zone).value_or("");
  if (zone.empty()) {
    return {parts.zone.empty() ? TimeProblem::no_zone : TimeProblem::unknown_zone};
  }
  const auto start = to_utc(time, zone);
  if (parts.clock.empty()) {
    time.hour = 23;
    time.minute = 59;
  }
  time.second = parts.clock.empty() || parts.clock[2].empty() ? 59 : time.second;
  const auto end = to_utc(time, zone);
  if (!start || !end) {
    return {TimeProblem::unreadable};
  }
  return {TimeProblem::none, {start->earliest, end->latest}, zone, !parts.clock.empty()};
}

DateOrder date_order_of(const Strings& texts) {
  bool needs_day_first = false;
  bool needs_month_first = false;
  for (const std::string& text : texts) {
    const bool as_day = read_time(text, {"UTC", DateOrder::day_first}).problem == TimeProblem::none;
    const bool as_month =
        read_time(text, {"UTC", DateOrder::month_first}).problem == TimeProblem::none;
    needs_day_first |= as_day && !as_month;
    needs_month_first |= as_month && !as_day;
  }
  if (needs_day_first == needs_month_first) {
    return DateOrder::unknown;
  }
  return needs_day_first ? DateOrder::day_first : DateOrder::month_first;
}

std::optional<TimeInterval> read_duration(std::string_view text) {
  static const Pattern term(
      R"(([0-9]{1,5}) ?(years?|weeks?|days?|d|hours?|hrs?|h|minutes?|mins?|seconds?|secs?|s)(?: (.+))?)");
  static const std::map<char, std::time_t> units = {{'y', 365 * seconds_per_day},
                                                    {'w', 7 * seconds_per_day},
                                                    {'d', seconds_per_day},
                                                    {'h', 3600},
                                                    {'m', 60},
                                                    {'s', 1}};
  std::time_t total = 0;
  std::time_t unit = unbounded;
  for (std::string rest = lower_case(trim(text)); !rest.empty() || unit == unbounded;) {
    const auto parts = term.groups(rest);
    if (!parts || !units.contains((*parts)[2][0]) || units.at((*parts)[2][0]) >= unit) {
      return std::nullopt;
    }
    unit = units.at((*parts)[2][0]);
    total += unit * leading_number<int>((*parts)[1]).value_or(0);
    rest = (*parts)[3];
  }
  return TimeInterval{total, total + unit - 1};
}

}  // namespace forkjoin
