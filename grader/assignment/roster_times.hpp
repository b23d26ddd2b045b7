// Reads when each student's work came from a roster's column of times.
#pragma once

#include "assignment/roster.hpp"

namespace forkjoin {

// Throws UsageError for a roster with both "Submitted at" and "Resubmitted at", or the like.
void require_one_time_column(const Strings& headings, const std::string& file_name);

// Completes each student's `arrival`. Throws UsageError if the order of day and month is unknown.
void read_arrivals(Roster& roster, Column column, const Assignment& assignment);

}  // namespace forkjoin
