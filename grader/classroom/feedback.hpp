// What a student is told. It holds nothing of the references or the hidden tests.
#pragma once

#include "classroom/gradebook.hpp"

namespace forkjoin {

Result without_private_paths(Result result);

std::string format_mark(const Mark& mark);
std::string format_feedback(const StudentGrades& grades, const Assignment& assignment);

// Partial credit, lateness, an override and the choice of file, a sentence each.
Strings remarks_on(const Mark& mark);
Strings remarks_on(const ItemMark& mark);

// "3/5", "+1" for a bonus, or "-1" for a deduction.
std::string format_item_score(const ItemMark& mark);

}  // namespace forkjoin
