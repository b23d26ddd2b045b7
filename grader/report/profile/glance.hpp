// A profile's timeline, hot loop or first table, in a few rows of a terminal.
#pragma once

#include "report/profile/report.hpp"
#include "report/style.hpp"

namespace forkjoin {

// Whichever of them says most about the bottleneck: a heading and at most `rows - 1` more. Empty if
// the profile has none, or if there is room only for the heading.
Strings profile_glance(const RunProfile& run, std::size_t rows, const Style& style);

}  // namespace forkjoin
