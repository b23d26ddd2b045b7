// What people mark from: the sheet marks.csv, and the copies of the written answers.
#pragma once

#include "classroom/gradebook.hpp"
#include "classroom/marks_record.hpp"

namespace forkjoin {

// Saves the record, which must have all that was typed, and then brings the sheet up to date. A
// sheet that lacks nothing is left as it was saved. An edited one moves to edited/ before it is
// replaced.
void write_sheet(const fs::path& results, const Gradebook& book, MarksRecord& record);

// Where the results folder has its copy of one of the student's documents for that written answer.
fs::path copy_of_document(const Submission& student, const std::string& written_file,
                          const Document& document);

// By their paths in the results folder, the files to copy there.
std::map<fs::path, fs::path> exported_documents(const Gradebook& book);

}  // namespace forkjoin
