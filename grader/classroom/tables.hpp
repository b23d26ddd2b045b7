// A gradebook as CSV, for a spreadsheet.
#pragma once

#include "classroom/gradebook.hpp"

namespace forkjoin {

// A score that is not final is blank, never 0.
std::string grades_csv(const Gradebook& book);

std::string regrade_csv(const Gradebook& book);

}  // namespace forkjoin
