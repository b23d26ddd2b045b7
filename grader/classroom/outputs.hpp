// Writes the files of a class's results folder.
#pragma once

#include "classroom/gradebook.hpp"

namespace forkjoin {

// Throws UsageError if grading into the folder would overwrite files that are not the grader's.
void require_own_folder(const fs::path& results);

// `sources` is the folder of Forkjoin's own. Returns what to say about files that were edited.
Strings write_outputs(const Gradebook& book, const std::vector<Job>& jobs, const fs::path& results,
                      const fs::path& sources);

}  // namespace forkjoin
