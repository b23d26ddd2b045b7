// Takes what people have typed in the sheets of a results folder into the record of marks.
//
// It is a three-way merge. The record has what each file held when it was last read or written, and
// only a cell that differs from that is an edit. So a marks.xlsx that lies unchanged in the folder
// does not undo a later edit in marks.csv. Empty points never remove a mark, because a sheet that
// was emptied, or an old copy that was saved over it, looks the same.
#pragma once

#include "classroom/gradebook.hpp"
#include "classroom/marks_record.hpp"

namespace forkjoin {

constexpr const char* sheet_name = "marks.csv";

// Reads marks.csv and its copies, such as marks.xlsx, and returns what to tell the instructor. The
// book has its items. Throws UsageError with every faulty row, and then has changed nothing.
Strings merge_sheets(const fs::path& results, const Gradebook& book, MarksRecord& record);

}  // namespace forkjoin
