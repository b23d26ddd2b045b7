// The files that Canvas and Moodle import.
//
// An import overwrites: in Canvas a blank clears a grade, and a 0 replaces "Excused" or a team's
// mark. So a student has a row only if there is a final mark to give, under the platform's own id.
#pragma once

#include "classroom/gradebook.hpp"

namespace forkjoin {

std::string canvas_csv(const Gradebook& book);

// The teacher's own worksheet, filled in, if that is the roster.
std::string moodle_csv(const Gradebook& book);

// Who has a final mark and still no row, and what else to know before an import; a sentence each.
Strings import_warnings(const Gradebook& book);

}  // namespace forkjoin
