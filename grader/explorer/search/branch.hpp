// The point from which a test or a program is run under many schedules.
#pragma once

#include <cstdint>
#include <optional>

#include "explorer/search/search.hpp"

namespace forkjoin::explorer {

// Call it before any constructor of the program's.
void start_exploring();

// From the grader's settings, for this share of their budget.
SearchPlan plan_from_settings(int shares);

// Like fork(), it returns many times. It returns nothing at the start of each execution, which goes
// on until end_execution(). At last it returns what the search found, with the program as it was.
//
// In a replay it returns nothing, once, and the end of the execution is that of the process.
std::optional<SearchResult> branch(const SearchPlan& plan);

// Tells the grader. After a failure it ends the process.
void report_search(const SearchResult& result);

}  // namespace forkjoin::explorer
