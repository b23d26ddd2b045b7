// The parts of report.html about the items that people mark.
#pragma once

#include "classroom/gradebook.hpp"

namespace forkjoin {

// A table of how far the marking is. Empty without a rubric.
std::string html_rubric(const Gradebook& book);

// One student's marks and comments, and the text of their written answers.
std::string html_items(const StudentGrades& grades);

}  // namespace forkjoin
