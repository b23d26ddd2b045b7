// Dates, times and durations as they are written.
#include "assignment/written_time.hpp"

#include <fmt/format.h>

#include "tests/support.hpp"

namespace forkjoin {
namespace {

std::string moment_in(const std::string& text, DateOrder order = DateOrder::unknown) {
  const WrittenTime time = read_time(text, {"Europe/Berlin", order});
  return time.problem == TimeProblem::none ? format_time(time.interval.earliest) : "";
}

TEST(WrittenTime, EverySpellingGivesTheSameMoment) {
  for (const char* text :
       {"2027-02-13 23:59", "2027-02-13T22:59:00Z", "2027-02-13 17:59 America/New_York",
        "2027-02-13 17:59 -0500", "13.02.2027 23:59", "2/13/27 11:59 PM", "13/02/2027 23:59",
        "Saturday, 13 February 2027, 11:59 PM", "Feb 13, 2027 at 11:59pm",
        "Samstag, 13. Februar 2027, 23:59", "sábado, 13 de febrero de 2027, 23:59",
        "samedi 13 février 2027, 23h59", "2027年 02月 13日(土曜日) 23:59"}) {
    EXPECT_EQ(moment_in(text), "2027-02-13 22:59:00 +00:00") << text;
  }
  EXPECT_EQ(moment_in("2027-07-13 12:05 am"), "2027-07-12 22:05:00 +00:00");
}

TEST(WrittenTime, WhatIsPartlyUnderstoodIsNotRead) {
  for (const char* text : {"", "yesterday", "2027-02-30 12:00", "2027-02-13 25:00", "13 February",
                           "2027-02-13 23:59 EST", "2027-02-13 23:59 or so", "2027-02-13 13:00 am",
                           "2027-03-28 02:30", "01/02/2027 12:00"}) {
    EXPECT_EQ(moment_in(text), "") << text;
  }
}

TEST(WrittenTime, AColumnDeterminesTheOrderOfItsDates) {
  EXPECT_EQ(date_order_of({"01/02/2027", "13/02/2027"}), DateOrder::day_first);
  EXPECT_EQ(date_order_of({"01/02/2027", "02/13/2027"}), DateOrder::month_first);
  EXPECT_EQ(date_order_of({"01/02/2027", "03/02/2027"}), DateOrder::unknown);
  EXPECT_EQ(moment_in("01/02/2027 01:00", DateOrder::month_first), "2027-01-02 00:00:00 +00:00");
}

TEST(WrittenTime, ReadsWhatItFormats) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 500; ++trial) {
    const auto moment = static_cast<std::time_t>(1'000'000'000 + (random() % 1'000'000'000));
    for (const char* zone : {"America/St_Johns", "Asia/Kathmandu", "UTC"}) {
      const std::string text = format_time(moment, zone);
      ASSERT_EQ(read_time(text, {}).interval, (TimeInterval{moment, moment})) << text;
    }
  }
}

TEST(WrittenTime, AnyDamageIsRefusedOrGivesAtMostADay) {
  for_mutations_of("Saturday, 13 February 2027, 11:59 PM +01:00", [](const std::string& text) {
    const WrittenTime time = read_time(text, {"UTC"});
    if (time.problem == TimeProblem::none) {
      EXPECT_LE(time.interval.earliest, time.interval.latest);
      EXPECT_LT(time.interval.latest - time.interval.earliest, seconds_per_day);
    }
  });
}

TEST(WrittenTime, ADurationReachesToTheEndOfItsLastUnit) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 200; ++trial) {
    const auto days = static_cast<std::time_t>(random() % 400);
    const auto hours = static_cast<std::time_t>(random() % 24);
    const std::time_t start = (days * seconds_per_day) + (hours * 3600);
    ASSERT_EQ(read_duration(fmt::format("{} days {} hours", days, hours)),
              (TimeInterval{start, start + 3599}));
  }
  for (const char* text : {"", "3", "2 days or so", "3 hours 2 days", "-1 day"}) {
    EXPECT_EQ(read_duration(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace forkjoin
