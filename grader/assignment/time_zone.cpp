#include "assignment/time_zone.hpp"

#include <fmt/format.h>
#include <unicode/gregocal.h>
#include <unicode/smpdtfmt.h>

#include "assignment/icu.hpp"
#include "assignment/unicode.hpp"

namespace forkjoin {
namespace {

std::optional<std::time_t> moment_of(const LocalTime& time, const std::string& zone,
                                     UCalendarWallTimeOption if_repeated) {
  UErrorCode status = U_ZERO_ERROR;
  icu::GregorianCalendar calendar(icu::TimeZone::createTimeZone(to_icu(zone)), status);
  require_success(status);
  calendar.setLenient(0);
  calendar.setRepeatedWallTimeOption(if_repeated);
  calendar.clear();
  calendar.set(time.year, time.month - 1, time.day, time.hour, time.minute, time.second);
  const UDate milliseconds = calendar.getTime(status);
  return U_FAILURE(status) ? std::nullopt
                           : std::optional(static_cast<std::time_t>(milliseconds / 1000));
}

}  // namespace

std::optional<std::string> zone_id(std::string_view text) {
  static const Pattern utc("Z|UTC|GMT");
  static const Pattern offset(R"((?:Z|UTC|GMT)? ?([-+])(0?\d|1[0-4])(?::?([0-5]\d))?)");
  if (utc.matches(text)) {
    return "UTC";
  }
  if (const auto parts = offset.groups(text)) {
    return fmt::format("GMT{}{:0>2}:{:0>2}", (*parts)[1], (*parts)[2], (*parts)[3]);
  }
  if (!contains(text, "/")) {
    return std::nullopt;
  }
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::StringEnumeration> zones(
      icu::TimeZone::createTimeZoneIDEnumeration(UCAL_ZONE_TYPE_ANY, nullptr, nullptr, status));
  require_success(status);
  const std::string wanted = replace_all(lower_case(text), " ", "_");
  while (const char* const name = zones->next(nullptr, status)) {
    if (lower_case(name) == wanted) {
      return name;
    }
  }
  return std::nullopt;
}

std::optional<TimeInterval> to_utc(const LocalTime& time, const std::string& zone) {
  const auto first = moment_of(time, zone, UCAL_WALLTIME_FIRST);
  const auto last = moment_of(time, zone, UCAL_WALLTIME_LAST);
  return first && last ? std::optional(TimeInterval{*first, *last}) : std::nullopt;
}

std::time_t utc_offset(std::time_t moment, const std::string& zone) {
  const std::unique_ptr<icu::TimeZone> rules(icu::TimeZone::createTimeZone(to_icu(zone)));
  UErrorCode status = U_ZERO_ERROR;
  int standard = 0;
  int summer = 0;
  rules->getOffset(1000.0 * static_cast<double>(moment), 0, standard, summer, status);
  require_success(status);
  return (standard + summer) / 1000;
}

std::string format_time(std::time_t moment, const std::string& zone) {
  UErrorCode status = U_ZERO_ERROR;
  icu::SimpleDateFormat format(to_icu("yyyy-MM-dd HH:mm:ss xxx"), icu::Locale::getUS(), status);
  require_success(status);
  format.adoptTimeZone(icu::TimeZone::createTimeZone(to_icu(zone)));
  icu::UnicodeString text;
  return from_icu(format.format(1000.0 * static_cast<double>(moment), text));
}

}  // namespace forkjoin
