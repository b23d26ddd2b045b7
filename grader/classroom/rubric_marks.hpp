// Gives each student the marks that people have entered for their present work.
//
// A mark belongs to one version of the work: a written answer, the answer that counts for an
// exercise, or all that was handed in. When that work is replaced, the item is unassessed again. An
// item for which nothing was handed in is 0, and so is a bonus or deduction that nobody gave.
#pragma once

#include "classroom/gradebook.hpp"
#include "classroom/marks_record.hpp"

namespace forkjoin {

// Sets the students' `items`. It notes in the record what each student's whole work is.
void set_item_marks(Gradebook& book, MarksRecord& record, const Decisions& decisions);

// About stored marks whose item or student is no longer in the class.
Strings unused_marks(const Gradebook& book, const MarksRecord& record);

}  // namespace forkjoin
