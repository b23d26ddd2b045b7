// A profile as one screen of a terminal.
#pragma once

#include "report/profile/report.hpp"
#include "report/style.hpp"

namespace forkjoin {

// Of a terminal of 24 rows, one is left for the prompt.
constexpr std::size_t profile_rows = 23;

// It fits in `profile_rows` of `report_columns`. Only the page's path and the command can be wider,
// since they must be copied whole; the rows that they take on the terminal are counted.
std::string format_profile(const ProfileReport& report, const Style& style);

}  // namespace forkjoin
